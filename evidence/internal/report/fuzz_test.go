package report

import (
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	f.Add(`{"Action":"run","Package":"p","Test":"T"}` + "\n" + `{"Action":"output","Package":"p","Test":"T","Output":"  a_test.go:3: no\n"}` + "\n" + `{"Action":"fail","Package":"p","Test":"T"}`)
	f.Add(`<testsuites><testsuite name="s" tests="2"><testcase classname="c" name="t" file="a.py" line="3"><failure message="m">x</failure></testcase><testcase name="u"><skipped/></testcase></testsuite></testsuites>`)
	f.Add("TAP version 13\n# Subtest: a\n    ok 1 - b # SKIP\n    1..1\nnot ok 1 - a\n  ---\n  location: 'a.js:1:2'\n  ...\n1..1\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, format := range []string{GoJSON, JUnit, TAP} {
			var r Report
			if r.Read(format, strings.NewReader(source)); len(r.Tests) == 0 && r.Flaw() == "" {
				t.Errorf("%s: a report without a test has no flaw", format)
			}
		}
	})
}
