package rename

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func edited(name, old string, replacements ...string) File {
	return File{Path: name, Old: old, New: strings.NewReplacer(replacements...).Replace(old)}
}

func moved(from, to, old string, replacements ...string) []File {
	return []File{{Path: from, Old: old}, {Path: to, New: strings.NewReplacer(replacements...).Replace(old)}}
}

const (
	goSource = "package shop\n\nfunc Fee(n int) int { return n / 100 }\n\nfunc Tax(n int) int { return n / 5 }\n"
	goTest   = "package shop\n\nfunc TestFee(t *testing.T) {\n\tif Fee(100) != 1 {\n\t\tt.Fail()\n\t}\n}\n"
	pySource = "def fee(amount):\n    return amount // 100\n\ndef tax(n):\n    return n // 5\n"
	pyTest   = "from shop.refund import fee\n\ndef test_fee():\n    assert fee(amount=100) == 1\n"
	jsSource = "export const add = (a, b) => a + b;\nexport const neg = (a) => -a;\n"
	jsTest   = "import { add, neg } from '../src/m.js';\ntest('add works', () => { expect(`${add(1, 2)}`).toBe('3') });\n"
)

// In each of these changes, the renames alone lead from the old test to the new one and back.
func TestSharedRenames(t *testing.T) {
	tests := map[string]struct{ source, tests []File }{
		"Go function with its test": {
			source: []File{edited("a.go", goSource, "Fee", "Charge")},
			tests:  []File{edited("a_test.go", goTest, "Fee", "Charge")},
		},
		"Go package": {
			source: moved("shop/a.go", "store/a.go", goSource, "shop", "store"),
			tests:  []File{edited("a_test.go", "package m\nimport (\n\t\"m/shop\"\n)\nfunc TestA() { shop.Fee(1) }\n", "shop", "store")},
		},
		"Go method that shares its name with a library's": {
			source: []File{edited("a.go", "package a\nfunc (d DB) Close() error { return nil }\n", "Close", "Stop")},
			tests:  []File{edited("a_test.go", "package a\nfunc TestA() {\n\tfile.Close()\n\tdb.Close()\n}\n", "db.Close", "db.Stop")},
		},
		"Python function and parameter": {
			source: []File{edited("shop/refund.py", pySource, "fee", "charge", "amount", "cents")},
			tests:  []File{edited("test_a.py", pyTest, "fee", "charge", "amount", "cents")},
		},
		"Python module below src": {
			source: moved("src/shop/refund.py", "src/shop/pay/back.py", pySource),
			tests:  []File{edited("test_a.py", pyTest+"@patch('shop.refund.tax')\ndef test_b(): ...\n", "shop.refund", "shop.pay.back")},
		},
		"Python module imported by name": {
			source: moved("shop/refund.py", "shop/back.py", pySource),
			tests:  []File{edited("test_a.py", "from shop import refund\nassert refund.fee(1)\n", "refund", "back")},
		},
		"TypeScript function with its title": {
			source: []File{edited("src/m.ts", jsSource, "add", "sum")},
			tests:  []File{edited("test/m.test.ts", jsTest, "add", "sum")},
		},
		"TypeScript file": {
			source: moved("src/m.ts", "src/math/index.ts", jsSource),
			tests:  []File{edited("test/m.test.ts", jsTest, "src/m.js", "src/math/index.js")},
		},
		"test file alone": {tests: moved("test/m.test.ts", "test/unit/m.test.ts", jsTest, "../", "../../")},
		"Rust function": {
			source: []File{edited("src/lib.rs", "pub fn fee(n: u32) -> u32 { n / 100 }\n", "fee", "charge")},
			tests:  []File{edited("tests/a.rs", "#[test]\nfn small() { assert_eq!(shop::fee(100), 1); }\n", "fee", "charge")},
		},
		"Java class": {
			source: moved("src/main/java/a/Fee.java", "src/main/java/a/Cost.java", "package a;\npublic class Fee { int of() { return 1; } }",
				"Fee", "Cost"),
			tests: []File{edited("src/test/java/b/ATest.java", "import a.Fee;\nclass ATest { void t() { new Fee().of(); } }", "Fee", "Cost")},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			set := Find(test.source, test.tests)
			old := test.tests[0]
			present := test.tests[len(test.tests)-1]
			if got := set.Text(old.Path, old.Old); got != present.New || set.Path(old.Path) != present.Path {
				t.Errorf("forwards, with %v:\n%s", set.Pairs(), got)
			}
			if got := set.Reverse().Text(present.Path, present.New); got != old.Old {
				t.Errorf("backwards, with %v:\n%s", set.Pairs(), got)
			}
		})
	}
}

// In each of these changes, the old test must stay as it was.
func TestOtherEditsAreNoRenames(t *testing.T) {
	tests := map[string]struct{ source, test File }{
		"another existing function": {source: edited("a.go", goSource, "100", "50"), test: edited("a_test.go", goTest, "if Fee", "if Tax")},
		"deleted, and an existing one called": {
			source: edited("a.go", goSource, "func Fee(n int) int { return n / 100 }", ""),
			test:   edited("a_test.go", goTest, "if Fee", "if Tax"),
		},
		"a new function beside the old": {
			source: edited("a.go", goSource, "func Tax", "func Cut(n int) int { return n / 100 }\nfunc Tax"),
			test:   edited("a_test.go", goTest, "if Fee", "if Cut"),
		},
		"an asserted string": {
			source: edited("a.py", pySource, "fee", "charge"),
			test:   edited("test_a.py", "def test_a():\n    assert label() == 'fee'\n", "fee", "charge"),
		},
		"a key of a result": {
			source: edited("a.js", "exports.f = () => ({ total: 1 });\n", "total", "sum"),
			test:   edited("a.test.js", "test('a', () => equal(f(), { total: 1 }));\n", "total", "sum"),
		},
	}
	for name, test := range tests {
		set := Find([]File{test.source}, []File{test.test})
		if got := set.Text(test.test.Path, test.test.Old); got != test.test.Old {
			t.Errorf("%s, with %v:\n%s", name, set.Pairs(), got)
		}
	}
}

func TestRenameReachesADeletedTest(t *testing.T) {
	set := Find([]File{edited("a.go", goSource, "Fee", "Charge")}, []File{{Path: "a_test.go", Old: goTest}})
	if got := set.Text("a_test.go", goTest); !strings.Contains(got, "if Charge(100) != 1") {
		t.Error(got)
	}
}

func TestImportFollowsAFunctionToAnotherFile(t *testing.T) {
	const neg = "export const neg = (a) => -a;\n"
	source := []File{edited("src/m.js", jsSource, neg, ""), {Path: "src/n.js", New: neg}}
	test := edited("test/a.js", jsTest, ", neg } from '../src/m.js';", " } from '../src/m.js';\nimport { neg } from '../src/n.js';")
	got, _, _ := strings.Cut(Find(source, []File{test}).Text(test.Path, test.Old), "\n")
	if got != "import {neg} from '../src/n.js';; import {add} from '../src/m.js';" {
		t.Error(got)
	}
}

func TestID(t *testing.T) {
	tests := moved("tests/test_a.py", "tests/unit/test_a.py", pyTest, "fee", "charge")
	set := Find([]File{edited("shop/refund.py", pySource, "fee", "charge")}, tests)
	for old, want := range map[string]string{
		"tests.test_a.test_fee":     "tests.unit.test_a.test_charge",
		"tests/test_a.py::test_fee": "tests/unit/test_a.py::test_charge",
		"tests.test_b.test_fees":    "tests.test_b.test_fees",
	} {
		if got := set.ID(old); got != want || set.Reverse().ID(got) != old {
			t.Errorf("%s became %s, and then %s", old, got, set.Reverse().ID(got))
		}
	}
}

func TestUnchangedTestsStayAsTheyAreInAnyChange(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields("func def class from import const a b c . , ( ) { } = 'a' './a' `${a}` test ; :"))
	source := rapid.Custom(func(t *rapid.T) string {
		return strings.ReplaceAll(strings.Join(rapid.SliceOf(words).Draw(t, "words"), " "), "; ", "\n")
	})
	rapid.Check(t, func(t *rapid.T) {
		extension := rapid.SampledFrom(strings.Fields(".go .py .js .rs .java .kt .cs .rb .php")).Draw(t, "extension")
		code := File{Path: "a" + extension, Old: source.Draw(t, "old"), New: source.Draw(t, "new")}
		test := edited("t"+extension, source.Draw(t, "test"))
		if got := Find([]File{code}, []File{test}).Text(test.Path, test.Old); got != test.Old {
			t.Fatalf("got %q", got)
		}
	})
}
