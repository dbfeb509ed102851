package mutation

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/internal/proof/syntax"
)

func allMutants(name, content string) (emptied, onLines []mutant) {
	file := &newcode.File{File: syntax.Parse(name, content, syntax.ProductCode), Content: content}
	return mutantsOf(file, proof.Lines{{1, strings.Count(content, "\n") + 1}})
}

var wrappers = map[string][2]string{
	"a.go":   {"func f() {\n", "\n}\n"},
	"a.py":   {"def f():\n ", "\n"},
	"a.ts":   {"function f() {\n", "\n}\n"},
	"A.java": {"class A { void f() {\n", "\n} }\n"},
	"a.rs":   {"fn f() {\n", "\n}\n"},
}

var statements = []struct{ file, code, mutated string }{
	{"a.go", "if n > 1000 && ok { use() }", "if n >= 1000 && ok { use() }"},
	{"a.go", "return n - fee(n)", "return n + fee(n)"},
	{"a.go", "total += n", "total -= n"},
	{"a.go", "var p *Item = -n", ""},
	{"a.go", "n := <-items", ""},
	{"a.go", "if ok { use() }", "if (!(ok)) { use() }"},
	{"a.go", "store.Save(n)", "if false { store.Save(n) }"},
	{"a.go", `log.Printf("%d", n+1)`, ""},
	{"a.go", `if n > 1 { log.Print("many") }`, ""},
	{"a.go", "timeout := n * time.Second", ""},
	{"a.go", "items := make([]int, 0, n+1)", ""},
	{"a.go", "if a > b { b = a }", "if (!(a > b)) { b = a }"},
	{"a.py", "return a and not b", "return a or not b"},
	{"a.py", "return True", "return False"},
	{"a.py", "if items: use()", "if (not (items)): use()"},
	{"a.py", "return f(*args, **options)", ""},
	{"a.py", `return "a > b" + name`, ""},
	{"a.py", "self.logger.info(n + 1)", ""},
	{"a.py", "store.save(n)", "pass"},
	{"a.ts", "const m: Map<string, number> = of(a);", ""},
	{"a.ts", "return a === b;", "return a !== b;"},
	{"a.ts", "return <Item n={n} />;", ""},
	{"a.ts", "console.log(a < b);", ""},
	{"A.java", "List<String> names = n<10 ? a() : b();", "List<String> names = n<=10 ? a() : b();"},
	{"a.rs", "let v: Vec<u8> = of(n * 2);", "let v: Vec<u8> = of(n / 2);"},
	{"a.rs", "if let Some(n) = next() { keep(n) }", ""},
}

func TestALineGetsAtMostOneMutant(t *testing.T) {
	for _, test := range statements {
		around := wrappers[test.file]
		_, mutants := allMutants(test.file, around[0]+test.code+around[1])
		var got, want []string
		for _, m := range mutants {
			got = append(got, m.content())
		}
		if test.mutated != "" {
			want = []string{around[0] + test.mutated + around[1]}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %s: got %q, want %q", test.file, test.code, got, want)
		}
	}
}

func TestAnEmptiedFunctionReturnsAtOnce(t *testing.T) {
	for _, test := range []struct{ file, code, returns string }{
		{"a.go", "func F(n int) (map[string]int, Item, error) { return g(n) }", "return nil, *new(Item), nil"},
		{"a.go", "func (s *Shop) F() (n int, err error) { return g() }", "return"},
		{"a.go", "func F() bool { return false }", ""},
		{"a.py", "def f(n):\n    \"\"\"Says.\"\"\"\n    return g(n)\n", "return"},
		{"a.py", "def log_sale(n):\n    keep(n)\n", ""},
		{"a.js", "const f = (n) => n + 1;", "undefined"},
		{"A.java", "class A { boolean f() { return g(); } }", "return false;"},
		{"a.rs", "fn f() -> Result<u8, E> { g() }", "return Ok(Default::default());"},
	} {
		emptied, _ := allMutants(test.file, test.code)
		got := ""
		if len(emptied) > 0 {
			got = emptied[0].returns
		}
		if got != test.returns {
			t.Errorf("%s: got %q, want %q", test.code, got, test.returns)
		}
	}
}

func TestEveryMutantOfAnyTextDiffersFromIt(t *testing.T) {
	var words []string
	for _, test := range statements {
		words = append(words, strings.Fields(test.code)...)
	}
	words = append(words, "\n", "\n ", "=>", "(", ")", "{", "}")
	rapid.Check(t, func(t *rapid.T) {
		for _, name := range slices.Sorted(maps.Keys(wrappers)) {
			content := wrappers[name][0] + strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " ") + wrappers[name][1]
			emptied, onLines := allMutants(name, content)
			for _, m := range append(emptied, onLines...) {
				if m.content() == content || m.survivor().Diff == "" {
					t.Fatalf("%q: %+v changes nothing", content, m)
				}
			}
		}
	})
}
