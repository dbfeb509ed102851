package outline

import (
	"slices"
	"testing"
)

// trickyGo has braces in a comment, a raw string, a rune and a string.
const trickyGo = `package p

import "fmt" // {

var a = ` + "`}\n}\n`" + `

func (T[K]) M(x interface{ f() }) {
	_, _ = '{', "\"}" /* } */
}

const (
	b, c = 1, '\''
)

type S struct {
	f func()
}

func Last() {}
`

func TestGoSymbolsKeepTheirLines(t *testing.T) {
	want := []Symbol{
		{Name: "a", Kind: "var", Line: 5},
		{Name: "T.M", Kind: "method", Line: 9},
		{Name: "b", Kind: "const", Line: 14},
		{Name: "c", Kind: "const", Line: 14},
		{Name: "S", Kind: "type", Line: 17},
		{Name: "Last", Kind: "function", Line: 21},
	}
	if got := Read("p.go", []byte(trickyGo), true).Symbols; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(trickyGo)
	f.Add("import a, {b} from './c'; export const d = require(`e`); export * from 'f'; class G {}")
	f.Add("from ..a import (b as c, d)\nimport e.f\nclass G:\n  pass\n")
	f.Add("package a.b; import static c.D.*; record E(F f) {}")
	f.Add("#[path = \"x.rs\"] mod a; use crate::{b::{self, c as d}, *}; mod e { mod f; #[test] fn g() {} }")
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range []string{"a.go", "a.ts", "a.jsx", "a.py", "A.java", "a.rs"} {
			for _, symbol := range Read(name, []byte(source), true).Symbols {
				if symbol.Line < 1 || symbol.Line > len(source) {
					t.Errorf("%s: %+v is on no line of the file", name, symbol)
				}
			}
		}
	})
}
