package report

import "testing"

func FuzzRead(f *testing.F) {
	f.Add(goEvents)
	f.Add(`<testsuites><testsuite name="s" tests="2">` +
		`<testcase classname="c" name="t" file="a.py" line="3"><failure message="m">x</failure></testcase>` +
		`<testcase name="u"><skipped/></testcase></testsuite></testsuites>`)
	f.Add("TAP version 13\n# Subtest: a\n    ok 1 - b # SKIP\n    1..1\nnot ok 1 - a\n  ---\n  location: 'a.js:1:2'\n  ...\n1..1\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, format := range formatNames() {
			if r := read(format, source); len(r.Tests) == 0 && r.Flaw() == "" {
				t.Errorf("%s: a report without a test has no flaw", format)
			}
		}
	})
}
