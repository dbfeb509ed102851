// Package report owns the results of a test run, and reads the formats that a check can declare: go test -json,
// JUnit XML and TAP. Reports are streamed, and only a failing test keeps its message.
package report

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/zl/zl/internal/text"
)

// Outcome is how a test ended.
type Outcome string

// The outcomes of a test.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

const (
	// MaxBytes is the size of the largest report that is read.
	MaxBytes   = 256 << 20
	maxMessage = 2000
	// maxMessages bounds memory and time when a whole suite fails.
	maxMessages = 1000
)

// ErrTooLarge is the reason given for a report past the size limit.
var ErrTooLarge = errors.New("the report is larger than the limit of 256 MiB")

// Format is a way of writing a report. A toolchain may define its own.
type Format struct {
	Name string
	// Parse adds the tests to the report. An error makes the report incomplete.
	Parse func(into *Report, source io.Reader) error
	// Readable turns a report on standard output into text for people. It is nil if the report is shown as it is.
	Readable func(shown io.Writer) io.Writer
}

// Named returns a format that a check can declare.
func Named(name string) (Format, bool) {
	for _, format := range []Format{GoJSON(), JUnit(), TAP()} {
		if format.Name == name {
			return format, true
		}
	}
	return Format{}, false
}

// Test is one test of a report.
type Test struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"` // the id without its package, class or file
	Outcome Outcome `json:"outcome"`
	File    string  `json:"file,omitempty"`
	Line    int     `json:"line,omitempty"`
	Message string  `json:"message,omitempty"`
	// Group marks a test that failed because one of its subtests did.
	Group bool `json:"group,omitempty"`
	// Unloaded marks a stand-in for tests that could not be built or imported.
	Unloaded bool `json:"unloaded,omitempty"`
	// Unfinished marks a failed test that was still running when its runner died or was stopped.
	Unfinished bool `json:"unfinished,omitempty"`
	// Hung marks an unfinished test whose time ran out.
	Hung bool `json:"hung,omitempty"`
}

// Report is the result of one run of a suite.
type Report struct {
	Tests []Test `json:"tests"`
	// Unbuilt holds the compiler's words for each part that did not build.
	Unbuilt []string `json:"unbuilt,omitempty"`
	// Incomplete says why the report cannot be the whole story.
	Incomplete string `json:"incomplete,omitempty"`

	dialect    Dialect
	isTestFile func(name string) bool
	messages   int
}

// New returns an empty report whose messages are read by a dialect.
func New(dialect Dialect, isTestFile func(name string) bool) *Report {
	return &Report{dialect: dialect, isTestFile: isTestFile}
}

// Read adds one report to r. What cannot be read makes it incomplete.
func (r *Report) Read(format Format, source io.Reader) {
	limited := &io.LimitedReader{R: source, N: MaxBytes + 1}
	err := format.Parse(r, transform.NewReader(limited, text.Decoder()))
	if limited.N == 0 {
		err = ErrTooLarge
	}
	if err != nil {
		r.MarkIncomplete(err.Error())
	}
}

// Add adds a test, keeping a bounded message if it failed.
func (r *Report) Add(test Test) {
	if test.Outcome != Failed || r.messages >= maxMessages {
		test.Message = ""
	} else {
		r.messages++
		clipped := test.Message[:min(len(test.Message), maxMessage)]
		test.Message = strings.Clone(strings.ToValidUTF8(clipped, ""))
	}
	r.Tests = append(r.Tests, test)
}

// AddUnfinished adds, as failed, a test that started and has no result.
func (r *Report) AddUnfinished(test Test) {
	test.Outcome = Failed
	test.Unfinished = true
	test.Message = strings.TrimSpace("the test did not finish\n" + test.Message)
	r.Add(test)
}

// MarkHung says that the run reached its time limit, so that its unfinished tests hung.
func (r *Report) MarkHung() {
	for i, test := range r.Tests {
		r.Tests[i].Hung = test.Hung || test.Unfinished
	}
}

// DropUnfinished forgets the tests that were running when the user ended the run, which is no fault of theirs.
func (r *Report) DropUnfinished() {
	r.Tests = slices.DeleteFunc(r.Tests, func(test Test) bool { return test.Unfinished })
}

var objectAddress = text.Pattern(` at 0x[0-9a-fA-F]{6,}>`)

// Relativise takes out of the tests' ids what differs from run to run, or between a project and its copy:
// the project's folder, and the addresses that Python prints for objects.
func (r *Report) Relativise(root string) {
	if filepath.Dir(root) == root {
		return
	}
	// Go writes a space in the name of a subtest as an underscore.
	inSubtest := strings.ReplaceAll(root, " ", "_")
	stable := func(name string) string {
		name = withoutRoot(withoutRoot(name, root), inSubtest)
		if strings.Contains(name, " at 0x") {
			return objectAddress().ReplaceAllString(name, ">")
		}
		return name
	}
	for i, test := range r.Tests {
		r.Tests[i].ID = stable(test.ID)
		r.Tests[i].Name = stable(test.Name)
	}
}

// withoutRoot leaves a name alone in which root only ends a longer path, as /app does in example.com/app/store.
func withoutRoot(name, root string) string {
	before, after, found := strings.Cut(name, root+"/")
	if !found {
		return name
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	if unicode.IsLetter(last) || unicode.IsDigit(last) {
		return before + root + "/" + withoutRoot(after, root)
	}
	return before + withoutRoot(after, root)
}

// MarkIncomplete says why tests may be missing. The first reason is kept.
func (r *Report) MarkIncomplete(reason string) {
	if r.Incomplete == "" {
		r.Incomplete = reason
	}
}

// Merge adds the results of another runner.
func (r *Report) Merge(other *Report) {
	r.Tests = append(r.Tests, other.Tests...)
	r.Unbuilt = append(r.Unbuilt, other.Unbuilt...)
	r.MarkIncomplete(other.Incomplete)
}

// Count returns the number of tests with an outcome.
func (r *Report) Count(outcome Outcome) int {
	n := 0
	for _, test := range r.Tests {
		if test.Outcome == outcome {
			n++
		}
	}
	return n
}

// Flaw says why the report proves nothing, whatever its tests did, or returns "".
func (r *Report) Flaw() string {
	switch {
	case len(r.Unbuilt) > 0:
		return "the tests did not build"
	case r.Incomplete != "":
		return r.Incomplete
	case r.Count(Passed)+r.Count(Failed) == 0:
		return "no test was executed"
	}
	return ""
}
