package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func read(format, content string) *Report {
	var r Report
	r.Read(format, strings.NewReader(content))
	return &r
}

func counts(r *Report) string {
	return fmt.Sprintf("%d\t%d\t%d", r.Count(Passed), r.Count(Failed), r.Count(Skipped))
}

func TestPublicReports(t *testing.T) {
	const dir = "../../../../shared/data/test-reports"
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skip("needs the shared test reports")
	}
	noPass := "go-build-failed.json go-no-tests.json go-skip.json junit-header-only.xml tap-bailout.tap tap-not-enough.tap"
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if len(rows) != 30 {
		t.Fatalf("%d reports, want 30", len(rows))
	}
	for _, row := range rows {
		name, want, _ := strings.Cut(row, "\t")
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		r := read(map[string]string{".json": GoJSON, ".xml": JUnit, ".tap": TAP}[filepath.Ext(name)], string(data))
		if counts(r) != want {
			t.Errorf("%s: counts %q, want %q", name, counts(r), want)
		}
		if (r.Flaw() != "") != strings.Contains(noPass, name) {
			t.Errorf("%s: flaw %q", name, r.Flaw())
		}
	}
}

const goEvents = `{"Action":"start","Package":"m/p"}
{"Action":"run","Package":"m/p","Test":"TestA"}
{"Action":"run","Package":"m/p","Test":"TestA/sub"}
{"Action":"output","Package":"m/p","Test":"TestA/sub","Output":"    a_test.go:12: wrong\n"}
{"Action":"fail","Package":"m/p","Test":"TestA/sub"}
{"Action":"fail","Package":"m/p","Test":"TestA"}
{"Action":"fail","Package":"m/p"}
`

func TestFailuresAreLocatedHoweverTheReportWasSaved(t *testing.T) {
	for _, test := range []struct{ format, content, id, place string }{
		{GoJSON, goEvents, "m/p.TestA/sub", "m/p/a_test.go:12"},
		{JUnit, "> npm test && more\n<testsuite><testcase classname='a.BTest' name='c'><failure message='\x1b[31mno'>at org.junit.Assert.fail(Assert.java:88)\nat a.BTest.c(BTest.java:7)</failure></testcase></testsuite>", "a.BTest.c", "BTest.java:7"},
		{JUnit, `<?xml version="1.0" encoding="UTF-16"?><testsuite><testcase classname="t.test_a.K" name="test_b" file="t/test_a.py" line="3"><error/></testcase></testsuite>`, "t/test_a.py::K::test_b", "t/test_a.py:4"},
		{TAP, "TAP version 13\n\nnot ok 1 - 上限\n  ---\n  location: '/x/a.test.js:9:1'\n  ...\n1..1\n", "上限", "/x/a.test.js:9"},
		{TAP, "1..1\nnot ok 1 - a\n#   at t/a.t line 5.\n", "a", "t/a.t:5"},
	} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(test.content)
		for _, content := range []string{test.content, "\uFEFF" + strings.ReplaceAll(test.content, "\n", "\r\n"), utf16} {
			r := read(test.format, content)
			if r.Flaw() != "" || r.Tests[0].Outcome != Failed || r.Tests[0].ID != test.id || fmt.Sprintf("%s:%d", r.Tests[0].File, r.Tests[0].Line) != test.place {
				t.Errorf("%q: %+v", content, r)
			}
		}
	}
}

func TestReportsThatProveNothing(t *testing.T) {
	for _, test := range []struct{ format, content, flaw string }{
		{JUnit, "", "no JUnit test suite"},
		{JUnit, "all tests passed", "no JUnit test suite"},
		{JUnit, `<testsuite failures="1"><testcase name="a"/></testsuite>`, "counts failures"},
		{TAP, "ok 1\n", "no TAP plan"},
		{TAP, "1..0 # SKIP\n", "no test was executed"},
		{GoJSON, `{"Action":"build-output","ImportPath":"p","Output":"undefined: x"}` + "\n" + `{"Action":"fail","Package":"p","FailedBuild":"p"}`, "did not build"},
		{GoJSON, `{"Action":"run","Package":"p","Test":"TestHangs"}` + "\n" + `{"Action":"fail","Package":"p"}`, "ended early"},
	} {
		if flaw := read(test.format, test.content).Flaw(); !strings.Contains(flaw, test.flaw) {
			t.Errorf("%q: flaw %q, want %q", test.content, flaw, test.flaw)
		}
	}
}

// generate writes a report of n tests, calling outcome for each.
func generate(w io.Writer, format string, n int, outcome func(int) Outcome) {
	fmt.Fprint(w, map[string]string{JUnit: "<testsuite>\n", TAP: fmt.Sprintf("1..%d\n", n), GoJSON: `{"Action":"start","Package":"example.com/p"}` + "\n"}[format])
	for i := range n {
		switch o, message := outcome(i), strings.Repeat("expected something else ", 40); format {
		case JUnit:
			fmt.Fprintf(w, "<testcase classname='com.example.Suite' name='t%d'>%s</testcase>\n", i, map[Outcome]string{Failed: "<failure>" + message + "</failure>", Skipped: "<skipped/>"}[o])
		case TAP:
			fmt.Fprintf(w, map[Outcome]string{Passed: "ok %d\n", Failed: "not ok %d\n# " + message + "\n", Skipped: "ok %d # SKIP\n"}[o], i+1)
		case GoJSON:
			for _, action := range []string{"run", "output", string(o[:4])} {
				fmt.Fprintf(w, `{"Action":%q,"Package":"example.com/p","Test":"Test%d","Output":%q}`+"\n", action, i, map[string]string{"output": message}[action])
			}
		}
	}
	fmt.Fprint(w, map[string]string{JUnit: "</testsuite>\n", GoJSON: `{"Action":"pass","Package":"example.com/p"}` + "\n"}[format])
}

func TestCutReportsNeverLookWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]string{GoJSON, JUnit, TAP}).Draw(t, "format")
		outcomes := append(rapid.SliceOfN(rapid.SampledFrom([]Outcome{Passed, Failed, Skipped}), 0, 8).Draw(t, "outcomes"), Passed)
		var whole strings.Builder
		generate(&whole, format, len(outcomes), func(i int) Outcome { return outcomes[i] })
		r := read(format, whole.String())
		if len(r.Tests) != len(outcomes) || r.Flaw() != "" {
			t.Fatalf("read %+v", r)
		}
		for i, test := range r.Tests {
			if test.Outcome != outcomes[i] {
				t.Fatalf("test %d is %s, want %s", i, test.Outcome, outcomes[i])
			}
		}
		lastLine := strings.LastIndex(strings.TrimSpace(whole.String()), "\n")
		if cut := whole.String()[:rapid.IntRange(0, lastLine).Draw(t, "cut")]; read(format, cut).Flaw() == "" {
			t.Fatalf("no flaw in %q", cut)
		}
	})
}

func TestHundredThousandTestsFitInMemory(t *testing.T) {
	for _, format := range []string{GoJSON, JUnit, TAP} {
		reader, writer := io.Pipe()
		go func() {
			generate(writer, format, 100_000, func(i int) Outcome { return []Outcome{Failed, Passed, Passed, Passed, Skipped}[i%5] })
			_ = writer.Close()
		}()
		var r Report
		r.Read(format, reader)
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory) // Sys never shrinks, so it bounds the peak
		if t.Logf("%s: %d MiB", format, memory.Sys>>20); counts(&r) != "60000\t20000\t20000" || memory.Sys > 200<<20 {
			t.Errorf("%s: counts %q in %d MiB", format, counts(&r), memory.Sys>>20)
		}
	}
}

func TestAByteOrderMarkDoesNotChangeHowInvalidBytesAreRead(t *testing.T) {
	for _, mark := range []string{"", "\uFEFF"} {
		var r Report
		r.Read(JUnit, strings.NewReader(mark+"<testsuite><testcase name=\"a\"><system-out>\xff</system-out></testcase><testcase name=\"b\"/></testsuite>"))
		if counts(&r) != "2\t0\t0" {
			t.Errorf("with the mark %q, the counts are %q", mark, counts(&r))
		}
	}
}
