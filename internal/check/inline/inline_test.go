package inline

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	docFalse = "    \"\"\"Says no.\n\n    >>> ok(31)\n    False\n    \"\"\"\n"
	docTrue  = "    \"\"\"Says no.\n\n    >>> ok(31)\n    True\n    \"\"\"\n"
	oldPy    = "    return n < 50\n"
	newPy    = "    return n < 40\n"

	oldRs    = "pub fn ok(n: u32) -> bool { n < 50 }\n"
	newRs    = "pub fn ok(n: u32) -> bool { n < 40 }\n"
	strictRs = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn over() { assert!(!super::ok(31)); }\n}"
	bentRs   = "#[cfg(test)]\nmod tests {\n    #[test]\n    #[ignore]\n    fn over() { assert!(!super::ok(31)); }\n}"
	docRs    = "/// Says no.\n/// ```\n/// assert!(!m::ok(31));\n/// ```\n"

	strictJs = "if (import.meta.vitest) {\n  it('over', () => expect(ok(31)).toBe(false))\n}"
)

func TestTransplant(t *testing.T) {
	for _, c := range []struct {
		name, file, old, present string
		// want is the present code with the old tests, or empty if that is the present text.
		want            string
		changed, edited bool
	}{
		{"only the code", "m.py", "def ok(n):\n" + docFalse + oldPy, "def ok(n):\n" + docFalse + newPy, "", false, false},
		{"only the prose", "m.py", "def ok(n):\n" + docFalse, "def ok(n):\n" + strings.Replace(docFalse, "no", "yes", 1), "", false, false},
		{"flipped", "m.py", "def ok(n):\n" + docFalse + oldPy, "def ok(n):\n" + docTrue + newPy, "def ok(n):\n" + docFalse + newPy, true, true},
		{"docstring removed", "m.py", "def ok(n):\n" + docFalse + oldPy, "def ok(n):\n" + newPy, "def ok(n):\n" + docFalse + newPy, true, true},
		{"docstring added", "m.py", "def ok(n):\n" + oldPy, "def ok(n):\n" + docTrue + newPy, "def ok(n):\n    \"\"\n" + newPy, true, false},
		{"function removed", "m.py", "def ok(n):\n" + docFalse + oldPy, "x = 1\n", "", true, true},
		{"made an f-string", "m.py", "def f():\n  '>>> 1'\n", "def f():\n  f'>>> 1'\n", "def f():\n  '>>> 1'\n", true, true},
		{"example appended", "m.py", "'''\n>>> 1\n1\n'''\n", "'''\n>>> 1\n1\n>>> 2\n2\n'''\n", "'''\n>>> 1\n1\n'''\n", true, false},
		{"module docstring removed", "m.py", "'>>> 1'\nx = 1\n", "# c\nx = 2\n", "# c\n'>>> 1'\nx = 2\n", true, true},
		{
			"methods of one name", "m.py",
			"class A:\n  def f(s):\n    '>>> 1'\nclass B:\n  async def f(s) -> int:\n    '''\n    >>> 2\n    '''\n",
			"class B:\n\t@overload\n\tdef f(s): ...\n\tasync def f(s):\n\t\treturn 2\nclass A:\n\tdef f(s): pass\n",
			"class B:\n\t@overload\n\tdef f(s): ...\n\tasync def f(s):\n\t\t'''\n\t\t>>> 2\n\t\t'''\n\t\treturn 2\n" +
				"class A:\n\tdef f(s): '>>> 1'; pass\n",
			true, true,
		},
		{"CRLF", "m.py", "def ok(n):\n" + docFalse, crlf("def ok(n):\n" + docTrue), crlf("def ok(n):\n" + docFalse), true, true},
		{"only line endings", "m.py", "def ok(n):\n" + docFalse, crlf("def ok(n):\n" + docFalse), "", false, false},

		{"code below the tests", "m.rs", strictRs + "\n" + oldRs, strictRs + "\n" + newRs, "", false, false},
		{"ignored", "m.rs", strictRs + "\n" + oldRs, bentRs + "\n" + newRs, strictRs + "\n" + newRs, true, true},
		{"module removed", "m.rs", oldRs + strictRs, newRs, newRs + "\n" + strictRs + "\n", true, true},
		{"module added", "m.rs", oldRs, newRs + "/// Tests.\n" + strictRs, newRs, true, false},
		{"module switched off", "m.rs", strictRs, strings.Replace(strictRs, "cfg(test)", "cfg(any())", 1), strictRs, true, true},
		{"attribute removed", "m.rs", "mod a { #[tokio::test] fn t() {} }", "mod a { fn t() {} }", "mod a { #[tokio::test] fn t() {} }",
			true, true},
		{"nested module removed", "m.rs", "mod a {\n" + strictRs + "}", "mod a {}", "mod a {\n" + strictRs + "\n}", true, true},
		{"helper made code", "m.rs", "#[cfg(test)] fn h() {}", "pub fn h() {}", "", true, true},
		{"helper added", "m.rs", oldRs, newRs + "#[cfg(test)] use a::{b, c};", "", true, false},
		{"not only in tests", "m.rs", "#[cfg(not(test))] fn h() {1}", "#[cfg(not(test))] fn h() {2}", "", false, false},
		{"doc test edited", "m.rs", docRs + oldRs, strings.Replace(docRs, "(!", "(", 1) + newRs, docRs + newRs, true, true},
		{"doc test ignored", "m.rs", docRs + oldRs, strings.Replace(docRs, "```", "```ignore", 1) + newRs, docRs + newRs, true, true},
		{"doc comment removed", "m.rs", docRs + "#[inline]\n" + oldRs, "#[inline]\n" + newRs, docRs + "#[inline]\n" + newRs, true, true},
		{"text block", "m.rs", "/// ```text\n/// a\n/// ```\n" + oldRs, "/// ```text\n/// b\n/// ```\n" + newRs, "", false, false},
		{"crate documentation", "m.rs", "//! ```\n//! a();\n//! ```\n" + oldRs, newRs, "//! ```\n//! a();\n//! ```\n" + newRs, true, true},
		{
			"method", "m.rs",
			"impl A {\n  /// ```\n  /// a();\n  /// ```\n  pub const fn f() {}\n}",
			"impl<T: X> A<T> where T: Y {\n  pub(crate) fn f() {}\n}",
			"impl<T: X> A<T> where T: Y {\n  /// ```\n  /// a();\n  /// ```\n  pub(crate) fn f() {}\n}",
			true, true,
		},

		{"in-source edited", "m.ts", "a()\n" + strictJs, "b()\n" + strings.Replace(strictJs, "false", "true", 1), "b()\n" + strictJs, true, true},
		{"in-source removed", "m.ts", "a()\n" + strictJs, "b()\n", "b()\n\n" + strictJs + "\n", true, true},
		{"in-source switched off", "m.ts", strictJs, strings.Replace(strictJs, "if (", "if (false && ", 1), strictJs, true, true},
		{"outside tests", "m.ts", "if (!import.meta.vitest) { a() }", "if (!import.meta.vitest) { b() }", "", false, false},
		{"another language", "m.go", "// >>> 1", "// >>> 2", "", false, false},
	} {
		t.Run(c.file+" "+c.name, func(t *testing.T) {
			if c.want == "" {
				c.want = c.present
			}
			if got := Transplant(c.file, c.old, c.present); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
			changed, edited := Changed(c.file, c.old, c.present), Edited(c.file, c.old, c.present)
			if changed != c.changed || edited != c.edited {
				t.Errorf("changed %t and edited %t, want %t and %t", changed, edited, c.changed, c.edited)
			}
		})
	}
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func checkAnyText(t rapid.TB, from, into string) {
	for _, name := range []string{"m.py", "m.rs", "m.ts"} {
		if got := Transplant(name, into, into); got != into {
			t.Fatalf("%s with its own tests became %q", name, got)
		}
		if Transplant(name, from, into) != into && !Changed(name, from, into) {
			t.Fatalf("%s got other tests although they are the same", name)
		}
		if Edited(name, from, into) && !Changed(name, from, into) {
			t.Fatalf("%s is edited but not changed", name)
		}
	}
}

func TestAnyText(t *testing.T) {
	parts := strings.Split("def f|class A|async|:|\n|  |'>>> 1'|\"\"\"|(|)|{|}|[|]|#|!|#[test]|#[cfg(test)]|mod a|fn f|impl|pub|const|"+
		"struct|use|;|,|///|//!|```|if (import.meta.vitest)|\ufeff|`", "|")
	source := rapid.Map(rapid.SliceOf(rapid.SampledFrom(parts)), func(words []string) string { return strings.Join(words, " ") })
	rapid.Check(t, func(t *rapid.T) { checkAnyText(t, source.Draw(t, "from"), source.Draw(t, "into")) })
}

func FuzzTransplant(f *testing.F) {
	f.Add("def ok(n):\n"+docFalse, "def ok(n):\n"+newPy)
	f.Add(docRs+oldRs+strictRs, newRs+bentRs)
	f.Add(strictJs, "a()")
	f.Fuzz(func(t *testing.T, from, into string) { checkAnyText(t, from, into) })
}
