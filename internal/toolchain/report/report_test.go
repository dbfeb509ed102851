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

func formatNames() []string { return []string{"go-json", "junit", "tap"} }

func readFrom(formatName string, source io.Reader) *Report {
	format, _ := Named(formatName)
	var r Report
	r.Read(format, source)
	return &r
}

func read(formatName, content string) *Report {
	return readFrom(formatName, strings.NewReader(content))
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
	formats := map[string]string{".json": "go-json", ".xml": "junit", ".tap": "tap"}
	for _, row := range rows {
		name, want, _ := strings.Cut(row, "\t")
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		r := read(formats[filepath.Ext(name)], string(data))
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
		{format: "go-json", content: goEvents, id: "m/p.TestA/sub", place: "m/p/a_test.go:12"},
		{
			format: "junit",
			content: "> npm test && more\n<testsuite><testcase classname='a.BTest' name='c'><failure message='\x1b[31mno'>" +
				"at org.junit.Assert.fail(Assert.java:88)\nat a.BTest.c(BTest.java:7)</failure></testcase></testsuite>",
			id:    "a.BTest.c",
			place: "BTest.java:7",
		},
		{
			format: "junit",
			content: `<?xml version="1.0" encoding="UTF-16"?>` +
				`<testsuite><testcase classname="a.js" name="b" file="a.js" line="3"><error/></testcase></testsuite>`,
			id:    "a.js::b",
			place: "a.js:3",
		},
		{
			format:  "tap",
			content: "TAP version 13\n\nnot ok 1 - 上限\n  ---\n  location: '/x/a.test.js:9:1'\n  ...\n1..1\n",
			id:      "上限",
			place:   "/x/a.test.js:9",
		},
		{format: "tap", content: "1..1\nnot ok 1 - a\n#   at t/a.t line 5.\n", id: "a", place: "t/a.t:5"},
	} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(test.content)
		windows := "\uFEFF" + strings.ReplaceAll(test.content, "\n", "\r\n")
		for _, content := range []string{test.content, windows, utf16} {
			r := read(test.format, content)
			first := r.Tests[0]
			place := fmt.Sprintf("%s:%d", first.File, first.Line)
			if r.Flaw() != "" || first.Outcome != Failed || first.ID != test.id || place != test.place {
				t.Errorf("%q: %+v", content, r)
			}
		}
	}
}

func TestReportsThatProveNothing(t *testing.T) {
	const unbuilt = `{"Action":"build-output","ImportPath":"p","Output":"undefined: x"}
{"Action":"fail","Package":"p","FailedBuild":"p"}`
	const hanging = `{"Action":"run","Package":"p","Test":"TestHangs"}
{"Action":"fail","Package":"p"}`
	for _, test := range []struct{ format, content, flaw string }{
		{format: "junit", content: "", flaw: "no JUnit test suite"},
		{format: "junit", content: "all tests passed", flaw: "no JUnit test suite"},
		{format: "junit", content: `<testsuite failures="1"><testcase name="a"/></testsuite>`, flaw: "counts failures"},
		{format: "tap", content: "ok 1\n", flaw: "no TAP plan"},
		{format: "tap", content: "1..0 # SKIP\n", flaw: "no test was executed"},
		{format: "go-json", content: unbuilt, flaw: "did not build"},
		{format: "go-json", content: hanging, flaw: "ended early"},
	} {
		if flaw := read(test.format, test.content).Flaw(); !strings.Contains(flaw, test.flaw) {
			t.Errorf("%q: flaw %q, want %q", test.content, flaw, test.flaw)
		}
	}
}

// generate writes a report of n tests, calling outcome for each.
func generate(w io.Writer, format string, n int, outcome func(int) Outcome) {
	message := strings.Repeat("expected something else ", 40)
	switch format {
	case "junit":
		bodies := map[Outcome]string{Failed: "<failure>" + message + "</failure>", Skipped: "<skipped/>"}
		fmt.Fprintln(w, "<testsuite>")
		for i := range n {
			fmt.Fprintf(w, "<testcase classname='com.example.Suite' name='t%d'>%s</testcase>\n", i, bodies[outcome(i)])
		}
		fmt.Fprintln(w, "</testsuite>")
	case "tap":
		points := map[Outcome]string{Passed: "ok %d\n", Failed: "not ok %d\n# " + message + "\n", Skipped: "ok %d # SKIP\n"}
		fmt.Fprintf(w, "1..%d\n", n)
		for i := range n {
			fmt.Fprintf(w, points[outcome(i)], i+1)
		}
	case "go-json":
		const event = `{"Action":%q,"Package":"example.com/p","Test":"Test%d","Output":%q}` + "\n"
		fmt.Fprintln(w, `{"Action":"start","Package":"example.com/p"}`)
		for i := range n {
			fmt.Fprintf(w, event, "run", i, "")
			fmt.Fprintf(w, event, "output", i, message)
			fmt.Fprintf(w, event, outcome(i)[:4], i, "")
		}
		fmt.Fprintln(w, `{"Action":"pass","Package":"example.com/p"}`)
	}
}

func TestCutReportsNeverLookWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom(formatNames()).Draw(t, "format")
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
	for _, format := range formatNames() {
		reader, writer := io.Pipe()
		go func() {
			generate(writer, format, 100_000, func(i int) Outcome { return []Outcome{Failed, Passed, Passed, Passed, Skipped}[i%5] })
			_ = writer.Close()
		}()
		r := readFrom(format, reader)
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory) // Sys never shrinks, so it bounds the peak
		if counts(r) != "60000\t20000\t20000" || memory.Sys > 200<<20 {
			t.Errorf("%s: counts %q in %d MiB", format, counts(r), memory.Sys>>20)
		}
	}
}

func TestAByteOrderMarkDoesNotChangeHowInvalidBytesAreRead(t *testing.T) {
	for _, mark := range []string{"", "\uFEFF"} {
		r := read("junit", mark+"<testsuite><testcase name=\"a\"><system-out>\xff</system-out></testcase><testcase name=\"b\"/></testsuite>")
		if counts(r) != "2\t0\t0" {
			t.Errorf("with the mark %q, the counts are %q", mark, counts(r))
		}
	}
}
