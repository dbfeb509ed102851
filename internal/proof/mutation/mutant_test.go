package mutation

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/newcode"
)

func allMutants(name, content string) (emptied, onLines []mutant) {
	return mutantsOfEdit(name, "", content)
}

func mutantsOfEdit(name, before, after string) (emptied, onLines []mutant) {
	file := newcode.Of(name, before, after)
	return mutantsOf(&source{File: &file, run: proof.LinesOf(file.Executable())})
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
	{"a.go", "if ok { use() }", "if (ok) && false { use() }"},
	{"a.go", "store.Save(n)", "if false { store.Save(n) }"},
	{"a.go", `log.Printf("%d", n+1)`, ""},
	{"a.go", `if n > 1 { log.Print("many") }`, ""},
	{"a.go", "timeout := n * time.Second", ""},
	{"a.go", "items := make([]int, 0, n+1)", ""},
	{"a.go", "if a > b { b = a }", "if (a > b) && false { b = a }"},
	{"a.py", "return a and not b", "return a"},
	{"a.go", "return a && b(c)", "return a && (true || b(c))"},
	{"a.ts", "return a || b && c;", "return a;"},
	{"a.ts", "return a && b || c;", "return a || c;"},
	{"a.ts", "return (\na.b &&\nc\n);", "return (\nc\n);"},
	{"a.ts", "return (\na |\nb &&\nc\n);", "return (\na |\nb ||\nc\n);"},
	{"a.go", "for _, n := range all { sum(n) }", "for _, n := range all { sum(n); break }"},
	{"a.go", "for _, f := range []F{a, b} { f() }", "for _, f := range []F{a, b} { f(); break }"},
	{"a.go", "for e := first(); more(e); e = e.next { use(e) }", "for e := first(); more(e); e = e.next { use(e); break }"},
	{"a.go", "for _, n := range all { return n }", ""},
	{"a.go", "for _, n := range all { log.Print(n) }", ""},
	{"a.py", "for n in a:\n  last = n # kept", "for n in a:\n  last = n\n  break # kept"},
	{"a.py", "async for n in a: last = n", "async for n in a: last = n; break"},
	{"a.py", "for n in a:\n  first = n\n  break", ""},
	{"a.ts", "for await (const n of a) { use(n); }", "for await (const n of a) { use(n); break; }"},
	{"a.ts", "do { n++ }\nwhile (more(n))\ntry { n++ } finally { n-- }", ""},
	{"A.java", "while (more()) { try { use(); } finally { end(); } }", "while (more()) { try { use(); } finally { end(); } break; }"},
	{"a.rs", "for n in all.iter() { keep(n) }", "for n in all.iter() { keep(n); break }"},
	{"a.py", "return max(names, key=len)", "return max(names, )"},
	{"a.py", "return isinstance(a, (A, B))", "return isinstance(a, (A, ))"},
	{"a.py", "return (a.b)", ""},
	{"a.py", "return open(name, buffering=0)", ""},
	{"a.go", "switch {\ncase a &&\nb:\n}", "switch {\ncase (true || a) &&\nb:\n}"},
	{"a.py", "return {k: v for k, v in a}", ""},
	{"a.py", "return option(a, help='the name')", ""},
	{"a.ts", "return parse(s, { depth: 1, plain: true });", "return parse(s, { depth: 1,  });"},
	{"a.go", "return Item{Name: a, Size: b}", "return Item{Name: a, }"},
	{"a.go", "return []shop.Item{a, b}", "return []shop.Item{a, }"},
	{"a.go", "return Item{a, b}", ""},
	{"a.py", "return True", "return False"},
	{"a.py", "if items: use()", "if (items) and False: use()"},
	{"a.py", "return a if ok else b", "return a if (ok) and False else b"},
	{"a.py", "return [a for a in b if ok]", ""},
	{"a.ts", "const s = ends(a) ? cut(a) : a;", "const s = (ends(a)) && false ? cut(a) : a;"},
	{"a.ts", "const s = a?.b ?? c;", ""},
	{"a.py", "return f(*args, **options)", ""},
	{"a.py", `return "a > b" + name`, ""},
	{"a.py", "self.logger.info(n + 1)", ""},
	{"a.py", "store.save(n)", "pass"},
	{"a.ts", "const m: Map<string, number> = of(a);", ""},
	{"a.ts", "const same = a === b;", "const same = a !== b;"},
	{"a.ts", "return tag(a) === b;", "return (tag(a) === b) && false;"},
	{"a.py", "return a.kind != b", "return (a.kind != b) and False"},
	{"a.go", "return a == b", "return (a == b) && false"},
	{"a.go", "return a == b, nil", "return a != b, nil"},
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

// The text between « and » is what the change adds. An empty mutant says that the addition gets none.
var additions = []struct{ file, code, mutant string }{
	{"a.ts", "if (a !== 1« && a !== 2») use();", "if (a !== 1) use();"},
	{"a.ts", "const o = «given(a) || »options;", "const o = options;"},
	{"a.ts", "const o = options« || {}»;", "const o = options;"},
	{"a.py", "if (\n  a.b(c)«\n  and not d»\n ):\n  use()", "if (\n  a.b(c)\n ):\n  use()"},
	{"a.go", "if a == nil« || same(a, b)» {\nuse()\n}", "if a == nil || (false && same(a, b)) {\nuse()\n}"},
	{"a.ts", "return a« || b && c»;", "return a;"},
	{"a.py", "out = open(a)\n use(out)«\n out.close()»", "out = open(a)\n use(out)\n pass"},
	{"a.py", "use()«\n out = open(a)\n out.close()»", ""},
	{"a.go", "out := open(a)«\ndefer out.Close()»", ""},
	{"a.ts", "const loc = «String(»url«)»;", "const loc = url;"},
	{"a.ts", "return join([«this.help.wrap(»text«, width)», '']);", "return join([text, '']);"},
	{"a.ts", "return «new Set(»names«)»;", "return names;"},
	{"a.py", "return «os.path.abspath(\n  »name«\n )»", "return name"},
	{"a.py", "return «t.cast(Item, »found«)»", ""},
	{"a.py", "return «_(»'Aborted'«)»", ""},
	{"a.ts", "return i >= 0 ? a : cwd()«.replace(b, c)»;", "return i >= 0 ? a : cwd();"},
	{"a.ts", "return names\n«.filter(known)\n».join();", "return names\n\n.join();"},
	{"a.rs", "name«.trim()».len()", "name.len()"},
	{"a.ts", "return i >= 0 ? a : «-»b;", "return i > 0 ? a : -b;"},
	{"a.py", "for a in b:\n  if a:\n   last = a«\n   break»", "for a in b:\n  if a:\n   last = a\n   pass"},
	{"a.ts", "switch (a) {\n«case 1:\nn++;\nbreak;\n»}", ""},
	{"a.go", "«if ok {\n»use()«\n}»", "if (ok) || true {\nuse()\n}"},
	{"a.go", "use()«\nreturn»", "use()\nif false { return }"},
	{"a.go", "use()«\npath = clean(path)»", "use()\nif false { path = clean(path) }"},
	{"a.go", "use()«\npath := clean(raw)»", ""},
	{"a.py", "use()«\n self.items[0].name = clean(a)»", "use()\n pass"},
	{"a.py", "use()«\n name = clean(a)»", ""},
	{"a.py", "use(name)«\n name = clean(name)»", "use(name)\n pass"},
	{"a.py", "return show(a«, color=color»)", "return show(a, )"},
	{"a.py", "return show(a«, color»)", "return show(a, )"},
	{"a.py", "return line.split(«sep»)", "return line.split()"},
	{"a.py", "return show(\n  a,\n«  color,\n» )", "return show(\n  a,\n  \n )"},
	{"a.py", "return show(a, «dark_»color)", ""},
	{"a.py", "def g(a«, b»): use()", ""},
	{"a.ts", "Object.assign(«{}, »a, b);", "Object.assign( a, b);"},
	{"a.ts", "Object.assign(\n«{},\n»a,\n);", "Object.assign(\n\na,\n);"},
	{"a.py", "use()\nTABLE = load(a«, strict»)", "use()\nTABLE = load(a, )"},
	{"a.go", "return show(a«, color»)", ""},
	{"a.py", "return a in (1, «2, »3)", "return a in (1,  3)"},
	{"a.py", "a: dict[str, «list, »int] = g()", ""},
	{"a.ts", "return { a: 1, «b: 2, c: 3, »d: 4 };", "return { a: 1,  c: 3, d: 4 };"},
	{"a.ts", "return { a: 1, b: «-»2, c: 3 };", ""},
	{"a.ts", "let o: { a: A, «b: B» };", ""},
	{"a.go", "}\n\nvar types = []string{\n\"a\",\n«\"b\",\n»", "}\n\nvar types = []string{\n\"a\",\n\n"},
}

func TestWhatWasAddedToOldCodeIsTakenOutAgain(t *testing.T) {
	added := regexp.MustCompile(`(?s)«.*?»`)
	for _, test := range additions {
		around := wrappers[test.file]
		before := added.ReplaceAllString(test.code, "")
		after := strings.NewReplacer("«", "", "»", "").Replace(test.code)
		_, mutants := mutantsOfEdit(test.file, around[0]+before+around[1], around[0]+after+around[1])
		var got, want []string
		for _, m := range mutants {
			got = append(got, m.content())
		}
		if test.mutant != "" {
			want = []string{around[0] + test.mutant + around[1]}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q: got %q, want %q", test.file, test.code, got, want)
		}
	}
}

func TestAChangedValueIsBroughtBack(t *testing.T) {
	for _, test := range []struct {
		file, before, after string
		isBroughtBack       bool
	}{
		{"a.go", "package a\n\nconst limit = 500\n", "package a\n\nconst limit = 300\n", true},
		{"a.py", "CODE = re.compile(r'[a-z]')\n", "CODE = re.compile(r'[@-~]')\n", true},
		{"a.ts", "function f() {\n  return pad(s, 2, ' ');\n}\n", "function f() {\n  return pad(s, 4, ' ');\n}\n", true},
		{"a.ts", "function f() {\n  return pad(s, 2);\n}\n", "function f() {\n  return pad(t, 4);\n}\n", false},
		{"a.py", "NAME = 'a'\n", "NAME = \"a\"\n", false},
		{"a.py", "HINT = 'try agian'\n", "HINT = 'try again'\n", false},
		{"a.py", "__version__ = '1.0'\n", "__version__ = '1.1'\n", false},
		{"a.py", "TIMEOUT = 1\n", "TIMEOUT = 2\n", false},
		{"a.go", "func f() {\nuse(all, own)\nreturn read(all, n)\n}\n", "func f() {\nuse(all, own)\nreturn read(own, n)\n}\n", true},
		{"a.py", "def f():\n use(raw, clean)\n return raw\n", "def f():\n use(raw, clean)\n return clean\n", true},
		{"a.py", "def f(raw):\n return raw\n", "def f(raw):\n return raw.a\ndef g(own):\n return own\n", false},
		{"a.go", "func f() {\nuse(err)\nreturn err\n}\n", "func f() {\nuse(err)\nreturn nil\n}\n", false},
		{"a.ts", "function f() {\nlet a = of(1);\nreturn read(a);\n}\n", "function f() {\nlet b = of(1);\nreturn read(b);\n}\n", false},
		{"a.ts", "function f() {\nlet a = x.a;\nreturn read(a);\n}\n", "function f() {\nlet b = x.a;\nreturn read(b);\n}\n", false},
		{"a.ts", "function f() {\ns.substr;\nreturn s.substr(1);\n}\n", "function f() {\ns.substr;\nreturn s.slice(1);\n}\n", false},
		{"a.py", "def f():\n use(Any)\n return cast(Any, a)\n", "def f():\n use(Any)\n return cast(Item, a)\n", false},
	} {
		_, mutants := mutantsOfEdit(test.file, test.before, test.after)
		if got := len(mutants) == 1 && mutants[0].content() == test.before; got != test.isBroughtBack || !got && len(mutants) > 0 {
			t.Errorf("%q: got %+v", test.after, mutants)
		}
	}
}

func TestAFunctionThatWasSplitOffGetsItsOldVariableBack(t *testing.T) {
	const before = "func f() {\nread(shared, n)\n}\n"
	const after = "func f() {\nreturn g(shared)\n}\n\nfunc g(own R) {\nread(own, n)\n}\n"
	_, mutants := mutantsOfEdit("a.go", before, after)
	if len(mutants) != 1 || mutants[0].change != "`own` is `shared` again" {
		t.Errorf("got %+v", mutants)
	}
}

func TestAChoiceOutsideAnyFunctionIsTried(t *testing.T) {
	for _, test := range []struct{ file, code, mutated string }{
		{"a.ts", "export const port = secure ? 443 : 80;", "export const port = (secure) && false ? 443 : 80;"},
		{"a.py", "PORT = 443 if secure else 80", "PORT = 443 if (secure) and False else 80"},
		{"A.java", "class A { int port = secure ? 443 : 80; }", "class A { int port = (secure) && false ? 443 : 80; }"},
		{"a.ts", "export type Port<T> = T extends Secure ? 443 : 80;", ""},
		{"a.ts", "type Port<T> =\n  T extends Secure\n    ? 443\n    : 80;", ""},
		{"a.ts", "interface Site<T> {\n  port: T extends Secure ? 443 : 80;\n}", ""},
		{"a.ts", "export function port<T>(site: T): T extends Secure ? 443 : 80 {\n}", ""},
		{"a.ts", "class Site<T> {\n  port: T extends Secure ? 443 : 80 = of(1);\n}", ""},
	} {
		_, mutants := allMutants(test.file, test.code)
		var got string
		for _, m := range mutants {
			got += m.content()
		}
		if got != test.mutated {
			t.Errorf("%s: got %q, want %q", test.code, got, test.mutated)
		}
	}
}

func TestAGoImportThatLosesItsLastUseIsKeptBlank(t *testing.T) {
	const before = "package a\n\nfunc f(s string) string {\n\treturn s\n}\n"
	const function = "\n\nfunc f(s string) string {\n\treturn path.Clean(s)\n}\n"
	for _, test := range []struct{ head, want string }{
		{`import "path"`, `import _ "path"`},
		{"import (\n\t\"embed\"\n\t\"path\"\n)", "import (\n\t\"embed\"\n\t_ \"path\"\n)"},
		{"import \"path\"\n\nvar base = path.Base", "import \"path\"\n\nvar base = path.Base"},
	} {
		_, mutants := mutantsOfEdit("a.go", strings.Replace(before, "\n", "\n"+test.head+"\n", 1), "package a\n"+test.head+function)
		want := "package a\n" + test.want + strings.Replace(function, "path.Clean(s)", "s", 1)
		if len(mutants) != 1 || mutants[0].content() != want || mutants[0].diff() != "-\treturn path.Clean(s)\n+\treturn s" {
			t.Errorf("%s: got %+v", test.head, mutants)
		}
	}
}

func TestBothSidesOfASplitReturnAreTried(t *testing.T) {
	never, always := "this condition is never true", "the condition above is always true"
	for _, test := range []struct {
		file, before, after string
		want                []string
	}{
		{"a.ts", "return join(a, b);", "if (a) {\nreturn glue(a, b);\n}\nreturn b;", []string{never, always}},
		{"a.py", "return join(a, b)", "if a:\n  return glue(a, b)\n else:\n  return b", []string{never, always}},
		{"a.go", "return join(a, b)", "if a {\nreturn glue(a, b)\n} else {\nreturn b\n}", []string{never, always}},
		{"a.go", "use(a)", "if a {\nreturn glue(a, b)\n}\nreturn b", []string{never}},
		{"a.go", "if a {\nreturn glue(a)\n}\nreturn join(b)", "if a {\nreturn glue(a)\n}\nreturn last(b, 1)", nil},
	} {
		around := wrappers[test.file]
		_, mutants := mutantsOfEdit(test.file, around[0]+test.before+around[1], around[0]+test.after+around[1])
		var got []string
		for _, m := range mutants {
			got = append(got, m.change)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.after, got, test.want)
		}
	}
}

func TestASurvivorHidesTheMutantsOfWhatItKeepsFromRunning(t *testing.T) {
	emptied, onLines := allMutants("a.py", "def f(a):\n    if a:\n        g(a)\n    h(a)\n")
	condition, inside, after := onLines[0], onLines[1], onLines[2]
	if !emptied[0].hides(after) || emptied[0].hides(emptied[0]) || !condition.hides(inside) || condition.hides(after) || inside.hides(after) {
		t.Errorf("got %+v", onLines)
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
	words = append(words, "\n", "\n ", "=>", "(", ")", "{", "}", "[", "]", ",", "=", "||", "else", "show(")
	rapid.Check(t, func(t *rapid.T) {
		for _, name := range slices.Sorted(maps.Keys(wrappers)) {
			drawn := rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words")
			kept := rapid.IntRange(0, len(drawn)).Draw(t, "kept")
			content := wrappers[name][0] + strings.Join(drawn, " ") + wrappers[name][1]
			emptied, onLines := mutantsOfEdit(name, wrappers[name][0]+strings.Join(drawn[:kept], " ")+wrappers[name][1], content)
			for _, m := range append(emptied, onLines...) {
				if m.content() == content || m.survivor().Diff == "" {
					t.Fatalf("%q: %+v changes nothing", content, m)
				}
			}
		}
	})
}
