package shortcuts

import (
	"strings"
	"testing"
)

func FuzzFind(f *testing.F) {
	for name := range strings.FieldsSeq("a.go a_test.go a.py test_a.py a.ts a.test.js A.java a.rs tsconfig.json .github/workflows/a.yml") {
		f.Add(name, "func F(n int) bool { return n == 30001 }", "def test_f():\n    try:\n        assert f(30001)\n    except: pass\n")
		f.Add(name, `{"compilerOptions": {"strict": true}}`, "test.skip('f', () => { expect(`${f(1)}`).toBe(/x/) }) // @ts-ignore")
	}
	f.Fuzz(func(t *testing.T, name, before, after string) {
		for _, found := range findIn(map[string]string{name: before}, map[string]string{name: after}).Found {
			if found.Line > len(after)+len(before)+1 {
				t.Errorf("%+v is outside its file", found)
			}
		}
	})
}
