package mutation

import (
	"slices"
	"testing"

	"github.com/zl/zl/internal/proof/syntax"
)

func FuzzMutants(f *testing.F) {
	f.Add("a.go", "package a\n\nfunc F(n int) (int, error) {\n\tif n > 1 && g(n) {\n\t\treturn n + 1, nil\n\t}\n\treturn 0, nil\n}\n")
	f.Add("a.py", "def f(n):\n    if n > 1 or not n:\n        g(n)\n    return True\n")
	f.Add("a.ts", "export const f = (n: number): boolean => {\n  return n >= 1;\n};\n")
	f.Add("A.java", "class A {\n  int f(int n) {\n    return n * 2;\n  }\n}\n")
	f.Add("a.rs", "fn f(n: u8) -> bool {\n    n == 1\n}\n")
	f.Fuzz(func(t *testing.T, name, content string) {
		if !syntax.Knows(name) {
			return
		}
		emptied, onLines := allMutants(name, content)
		for _, m := range slices.Concat(emptied, onLines) {
			if m.content() == content {
				t.Errorf("a mutant changes nothing: %s", m.diff())
			}
		}
	})
}
