package outline

import (
	"fmt"
	"testing"
)

const trickyGo = "package p\n\nimport \"fmt\" // {\n\nvar a = `}\n}\n`\n\nfunc (T[K]) M(x interface{ f() }) {\n\t_, _ = '{', \"\\\"}\" /* } */\n}\n\nconst (\n\tb, c = 1, '\\''\n)\n\ntype S struct {\n\tf func()\n}\n\nfunc Last() {}\n"

func TestGoSymbolsKeepTheirLines(t *testing.T) {
	const want = "[{a var 5} {T.M method 9} {b const 14} {c const 14} {S type 17} {Last function 21}]"
	if got := fmt.Sprint(Read("p.go", []byte(trickyGo), true).Symbols); got != want {
		t.Error(got)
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
					t.Errorf("%s: %+v", name, symbol)
				}
			}
		}
	})
}
