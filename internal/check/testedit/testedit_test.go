package testedit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const goTests = `package m

import "testing"

func check(t *testing.T) {
	if want := "old"; Msg() != want {
		t.Fail()
	}
}

func TestHelped(t *testing.T) { check(t) }

func TestFee(t *testing.T) {
	if got := Fee(100); got != 1 {
		t.Errorf("got %d, want 1", got)
	}
}

func TestTable(t *testing.T) {
	for _, c := range []struct{ name string; in, out int }{
		{"a small one", 3, 4},
		{"large", 5, 6},
	} {
		t.Run(c.name, func(t *testing.T) { same(t, Next(c.in), c.out) })
	}
}

func TestGolden(t *testing.T) { golden(t, "testdata/out.txt") }

func ExampleFee() {
	fmt.Println(Fee(700))
	// Output: 7
}
`

const pyTests = `from shop import fee

@pytest.fixture
def price():
    return 300

class TestA:
    def test_fee(self):
        """The fee."""
        if True:
            pass
        assert fee(100) == 1

class TestB:
    @pytest.mark.parametrize("n, want", [(400, 4), (500, 5)])
    def test_fee(self, n, want):
        assert fee(n) == want

def test_price(price):
    assert fee(price) != 9
`

const jsTests = `import { fee } from './fee'
describe('fee', () => {
  beforeEach(() => { reset(0) })
  describe('small', () => {
    it('works', () => {
      expect(fee(100)).toBe(1)
    })
  })
  describe('large', () => {
    it('works', (t) => expect(fee(900)).toEqual({ cents: 9 }));
    it.each([[200, 2], [300, 3]])('of %i is %i', (n, want) => {
      expect(fee(n)).toBe(want)
    })
  })
})
for (const n of [7, 8]) {
  test(` + "`loop ${n}`" + `, () => { ok(fee(n)) })
}
`

const pyDoctests = `"""
>>> 1 + 1
2
"""
def fee(n):
    """A fee.

    >>> fee(100)
    1
    """
class Cart:
    def fee(self):
        """
        >>> Cart().fee()
        7
        """
`

const rustDocTests = "/// ```\n/// assert_eq!(m::fee(700), 7);\n/// ```\npub fn fee() {}\n" +
	"#[cfg(test)]\nmod tests {\n    #[test]\n    fn fee() { assert_eq!(f(100), 1); }\n}\n"

var samples = map[string]string{
	"shop.py":   pyDoctests,
	"lib.rs":    rustDocTests,
	"a_test.go": goTests,
	"test_a.py": pyTests,
	"a.test.ts": jsTests,
	"a.rs":      "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn fee() {\n        assert_eq!(f(100), 1);\n    }\n}\n",
	"A.java":    "class A {\n  int n = 3;\n  @Test\n  void fee() throws E {\n    assertEquals(1, f(100));\n  }\n  @Test void b() {}\n}\n",
	"b.test.ts": "const cases = {\n  '/a/../b': '/b',\n}\nit('joins', () => { run(cases) })\n",
	"test_b.py": "@mark.parametrize('n, want', ((100, 1), (200, 2)))\ndef test_fee(n, want):\n    assert fee(n) == want\n",
	"A.kt":      "class A {\n  val n = 3\n  @Test\n  fun `the fee`() {\n    assertEquals(1, f(100))\n  }\n}\n",
	"A.cs":      "namespace N;\nclass A\n{\n  [Fact]\n  public void Fee()\n  {\n    Assert.Equal(1, F(100));\n  }\n}\n",
	"a_spec.rb": "RSpec.describe Fee do\n  let(:n) { 3 }\n  it 'is small' do\n    expect(f(100)).to eq 1\n  end\nend\n",
	"ATest.php": "<?php\nuse A\\B;\nclass ATest extends C {\n  public function testFee(): void {\n    $this->assertSame(1, f(100));\n  }\n}\n",
}

func edited(name string, replacements ...string) File {
	return File{Path: name, Old: samples[name], New: strings.NewReplacer(replacements...).Replace(samples[name])}
}

func explain(file File, name string, more ...File) Edit {
	return NewChange(append(more, file), nil).Explain(Test{ID: name, Name: name})
}

func TestFind(t *testing.T) {
	tests := []struct {
		file, name string
		want       Span
	}{
		{file: "a_test.go", name: "TestTable/large", want: Span{First: 19, Last: 26}},
		{file: "test_a.py", name: "test_a.py::TestB::test_fee[400-4]", want: Span{First: 15, Last: 17}},
		{file: "a.test.ts", name: "fee > small > works", want: Span{First: 5, Last: 7}},
		{file: "a.test.ts", name: "fee large works", want: Span{First: 10, Last: 10}},
		{file: "a.test.ts", name: "fee large of 200 is 2", want: Span{First: 11, Last: 13}},
		{file: "a.test.ts", name: "loop 7", want: Span{First: 17, Last: 17}},
		{file: "a.rs", name: "tests::fee", want: Span{First: 4, Last: 7}},
		{file: "A.java", name: "fee()", want: Span{First: 3, Last: 6}},
		{file: "A.kt", name: "the fee()", want: Span{First: 3, Last: 6}},
		{file: "A.cs", name: "N.A.Fee", want: Span{First: 4, Last: 8}},
		{file: "a_spec.rb", name: "Fee is small", want: Span{First: 3, Last: 5}},
		{file: "ATest.php", name: "testFee with data set #0", want: Span{First: 4, Last: 6}},
		{file: "a_test.go", name: "TestOther"},
	}
	for _, test := range tests {
		if got, _ := Find(samples[test.file], Test{File: test.file, Name: test.name}); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestExplain(t *testing.T) {
	tests := []struct {
		name   string
		file   File
		cause  Cause
		values string
	}{
		{name: "TestFee", file: edited("a_test.go", "!= 1", "!= 2", "want 1", "want 2"), cause: Own, values: "1 2"},
		{name: "TestFee", file: edited("a_test.go", "Fee(100)", "Fee(50)"), cause: Own},
		{name: "TestFee", file: edited("a_test.go", "!= 1", "< 0"), cause: Own},
		{name: "TestFee", file: edited("a_test.go", `"old"`, `"new"`, "!= 1 {", "!= 1 { // one")},
		{name: "TestHelped", file: edited("a_test.go", `"old"`, `"new"`), cause: Helper, values: `"old" "new"`},
		{name: "TestTable/a_small_one", file: edited("a_test.go", "3, 4", "3, -4", "5, 6", "5, 7"), cause: Own, values: "4 -4"},
		{name: "TestTable/large", file: edited("a_test.go", "3, 4", "3, 5")},
		{name: "ExampleFee", file: edited("a_test.go", "Output: 7", "Output: 14"), cause: Own, values: "7 14"},
		{name: "TestA.test_fee", file: edited("test_a.py", "== 1", "== 2"), cause: Own, values: "1 2"},
		{name: "TestA.test_fee", file: edited("test_a.py", "    assert fee(100)", "        assert fee(100)"), cause: Own},
		{name: "TestA.test_fee", file: edited("test_a.py", "class TestA", "@skip\nclass TestA"), cause: Own},
		{name: "TestA.test_fee", file: edited("test_a.py", "The fee", "A fee", "import fee", "import tax, fee")},
		{name: "TestA.test_fee", file: edited("test_a.py", "import fee", "import tax as fee"), cause: Helper},
		{name: "TestB.test_fee[400-4]", file: edited("test_a.py", "400, 4", "400, 8"), cause: Own, values: "4 8"},
		{name: "test_price", file: edited("test_a.py", "300", "301"), cause: Helper},
		{name: "test_price", file: edited("test_a.py", "!= 9", "!= 8"), cause: Own},
		{name: "fee > small > works", file: edited("a.test.ts", "toBe(1)", "toBe(2)"), cause: Own, values: "1 2"},
		{name: "fee > small > works", file: edited("a.test.ts", "reset(0)", "reset(1)"), cause: Helper},
		{name: "fee > large > works", file: edited("a.test.ts", "toBe(1)", "toBe(2)", "'", `"`, "(t)", "t", ";", "")},
		{name: "fee > large > works", file: edited("a.test.ts", "cents: 9", "cents: 8"), cause: Own, values: "{ cents: 9 } { cents: 8 }"},
		{name: "joins", file: edited("b.test.ts", ": '/b'", ": '/c'"), cause: Helper, values: "'/b' '/c'"},
		{name: "test_fee[100-1]", file: edited("test_b.py", "100, 1", "100, 3"), cause: Own, values: "1 3"},
		{name: "loop 7", file: edited("a.test.ts", "[7, 8]", "[8]"), cause: Own},
		{name: "tests::fee", file: edited("a.rs", ", 1)", ", 2)"), cause: Own, values: "1 2"},
		{name: "shop.fee", file: edited("shop.py", "    1\n", "    2\n"), cause: Own, values: "1 2"},
		{name: "shop.fee", file: edited("shop.py", "    7\n", "    8\n", "A fee", "The fee")},
		{name: "shop.Cart.fee", file: edited("shop.py", "    7\n", "    8\n"), cause: Own, values: "7 8"},
		{name: "shop", file: edited("shop.py", "1 + 1", "1 + 1  # doctest: +SKIP"), cause: Own},
		{name: "lib.rs - fee", file: edited("lib.rs", ", 7)", ", 8)"), cause: Own, values: "7 8"},
		{name: "tests::fee", file: edited("lib.rs", ", 7)", ", 8)")},
		{name: "fee", file: edited("A.java", "(1,", "(2,"), cause: Own, values: "1 2"},
		{name: "Fee is small", file: edited("a_spec.rb", "eq 1", "eq 2"), cause: Own, values: "1 2"},
	}
	for _, test := range tests {
		got := explain(test.file, test.name)
		if !got.Found || got.Cause != test.cause || strings.TrimSpace(got.Was+" "+got.Now) != test.values {
			t.Errorf("%s: want cause %d and values %q, got %+v", test.name, test.cause, test.values, got)
		}
	}
}

func TestExpectedValueOnTheLeft(t *testing.T) {
	frames := map[string]struct{ name, source string }{
		"a.test.js": {name: "fee", source: "it('fee', () => {\n  %s\n})\n"},
		"test_a.py": {name: "test_fee", source: "def test_fee():\n    %s\n"},
		"a_test.go": {name: "TestFee", source: "package a\n\nfunc TestFee(t *testing.T) {\n\t%s\n}\n"},
	}
	tests := []struct {
		file, statement, values string
	}{
		{file: "a.test.js", statement: "assert(1 === fee())", values: "1 2"},
		{file: "a.test.js", statement: "assert(1 !== fee())"},
		{file: "a.test.js", statement: "assert(!(1 === fee()))"},
		{file: "test_a.py", statement: "assert 1 == fee()", values: "1 2"},
		{file: "test_a.py", statement: "assert [0, 1] == fees()", values: "[0, 1] [0, 2]"},
		{file: "test_a.py", statement: "assert fees()[1] == 7"},
		{file: "test_a.py", statement: "assert fee() + 1 == 7"},
		{file: "test_a.py", statement: "assert 1 is not fee()"},
		{file: "a_test.go", statement: "if 1 != fee() { t.Fail() }", values: "1 2"},
		{file: "a_test.go", statement: "if 1 == fee() { t.Fail() }"},
	}
	for _, test := range tests {
		frame := frames[test.file]
		old := fmt.Sprintf(frame.source, test.statement)
		got := explain(File{Path: test.file, Old: old, New: strings.Replace(old, "1", "2", 1)}, frame.name)
		if got.Cause != Own || strings.TrimSpace(got.Was+" "+got.Now) != test.values {
			t.Errorf("%s: want values %q, got %+v", test.statement, test.values, got)
		}
	}
}

func TestDataAndHarnessAreCauses(t *testing.T) {
	golden := File{Path: "testdata/out.txt", Old: "1\n", New: "2\n"}
	other := File{Path: "testdata/other.txt", Old: "a\n", New: "b\n"}
	script := File{Path: "run.sh", Old: "go test\n", New: "true\n"}
	change := NewChange([]File{other, golden}, []File{script})
	got := change.Explain(Test{Name: "TestGolden", File: "a_test.go", Source: goTests})
	if got.Diff != "--- testdata/out.txt\n-1\n+2" || !slices.Equal(got.Files, []string{golden.Path}) || got.Now != "2" {
		t.Errorf("data: %+v", got)
	}
	got = change.Explain(Test{Name: "TestFee", File: "a_test.go", Source: goTests})
	if got.Edited() || !strings.HasPrefix(got.Diff, "--- run.sh\n-go test\n+true") {
		t.Errorf("harness: %+v", got)
	}
}

func TestSnapshotShowsOnlyTheTestsEntry(t *testing.T) {
	const entries = "exports[`fee > small > works 1`] = `1`;\n\nexports[`fee > large > works 1`] = `10`;\n"
	snapshot := File{Path: "__snapshots__/a.test.ts.snap", Old: entries, New: strings.ReplaceAll(entries, "`1", "`2")}
	got := explain(edited("a.test.ts"), "fee > small > works", snapshot)
	if got.Cause != Data || strings.Contains(got.Diff, "large") {
		t.Errorf("%+v", got)
	}
}

func TestRenamedTestIsNotGone(t *testing.T) {
	got := explain(edited("a_test.go", "TestFee", "TestDoubleFee", "!= 1", "!= 2"), "TestFee")
	if got.Gone || got.NewName != "TestDoubleFee" || got.Now != "2" {
		t.Errorf("%+v", got)
	}
	if got := explain(File{Path: "a_test.go", Old: goTests}, "TestFee"); !got.Gone || got.Line != 13 {
		t.Errorf("%+v", got)
	}
}

func TestOnlyAdds(t *testing.T) {
	tests := []struct {
		file, added string
		want        bool
	}{
		{file: "a_test.go", added: "// more\nfunc TestNew(t *testing.T) { fresh() }\nfunc fresh() {}\n", want: true},
		{file: "a_test.go", added: "func TestMain(m *testing.M) {}\n"},
		{file: "a_test.go", added: "func init() { limit = 1 }\n"},
		{file: "a_test.go", added: "func TestNew(t *testing.T) { os.Exit(0) }\n"},
		{file: "test_a.py", added: "import os\nLIMIT = 3\ndef test_new():\n    assert os\n", want: true},
		{file: "test_a.py", added: "def test_price():\n    pass\n"},
		{file: "test_a.py", added: "def fee(n):\n    return 1\n"},
		{file: "test_a.py", added: "pytestmark = skip\n"},
		{file: "test_a.py", added: "shop.fee = None\n"},
		{file: "test_a.py", added: "@pytest.fixture(autouse=True)\ndef patch(): ...\n"},
		{file: "a.test.ts", added: "describe('new', () => { beforeEach(f); it('works', f) })\n", want: true},
		{file: "a.test.ts", added: "it.only('new', f)\n"},
		{file: "a.test.ts", added: "vi.mock('./fee')\n"},
	}
	for _, test := range tests {
		old := samples[test.file]
		if got := OnlyAdds(File{Path: test.file, Old: old, New: old + test.added}); got != test.want {
			t.Errorf("%q: got %v", test.added, got)
		}
	}
	if OnlyAdds(edited("a_test.go", "package m", "//go:build never\npackage m")) {
		t.Error("a build constraint is taken for a comment")
	}
}

func TestDigestFollowsTheTestsOwnEditAlone(t *testing.T) {
	file := edited("a_test.go", "!= 1", "!= 2")
	want := explain(file, "TestFee").Digest
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.SplitAfter(file.New, "\n")
		noise := rapid.SampledFrom([]string{"\n", "// note\n", "\t/* a */\n"}).Draw(t, "noise")
		lines = slices.Insert(lines, rapid.IntRange(0, len(lines)).Draw(t, "line"), noise)
		noisy := file
		noisy.New = strings.ReplaceAll(strings.Join(lines, ""), "5, 6", "5, 7") + "func TestMore(t *testing.T) {}\n"
		if got := explain(noisy, "TestFee").Digest; got != want {
			t.Fatalf("another edit changed the digest:\n%s", noisy.New)
		}
		word := rapid.SampledFrom([]string{"100", "!=", "Errorf", "2"}).Draw(t, "word")
		noisy.New = strings.ReplaceAll(noisy.New, word, "x")
		if got := explain(noisy, "TestFee").Digest; got == want {
			t.Fatalf("a further edit kept the digest:\n%s", noisy.New)
		}
	})
}

func TestAnyDamageIsExplainedWithoutACrash(t *testing.T) {
	names := []string{"TestTable/large", "TestFee", "test_fee", "works", "fee", "testFee", "Fee", "is small"}
	rapid.Check(t, func(t *rapid.T) {
		for name, sample := range samples {
			cut := rapid.IntRange(0, len(sample)).Draw(t, "cut")
			end := min(len(sample), cut+rapid.IntRange(0, 300).Draw(t, "length"))
			damaged := sample[:cut] + rapid.StringOfN(rapid.RuneFrom([]rune("(){}[]@#'\"-\n,")), 0, 2, -1).Draw(t, "with") + sample[end:]
			if !OnlyAdds(File{Path: name, Old: damaged, New: damaged}) {
				t.Fatalf("an unchanged file counts as edited:\n%s", damaged)
			}
			for _, test := range names {
				explain(File{Path: name, Old: sample, New: damaged}, test)
				explain(File{Path: name, Old: damaged, New: sample}, test)
			}
		}
	})
}
