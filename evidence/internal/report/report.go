// Package report reads what test runners write: go test -json, JUnit XML and
// TAP. Reports are streamed, and only a failing test keeps its message.
package report

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/transform"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/layout"
)

// The formats that Read understands.
const (
	GoJSON = "go-json"
	JUnit  = "junit"
	TAP    = "tap"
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
	maxBytes   = 256 << 20
	maxMessage = 2000
	// maxMessages bounds memory and time when a whole suite fails.
	maxMessages = 1000
)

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
}

// Report is the result of one run of a suite.
type Report struct {
	Tests []Test `json:"tests"`
	// Unbuilt holds the compiler's words for each part that did not build.
	Unbuilt []string `json:"unbuilt,omitempty"`
	// Incomplete says why the report cannot be the whole story.
	Incomplete string `json:"incomplete,omitempty"`

	messages int
}

// Read adds one report to r. What cannot be read makes it incomplete.
func (r *Report) Read(format string, source io.Reader) {
	limited := &io.LimitedReader{R: source, N: maxBytes + 1}
	decoded := transform.NewReader(limited, text.Decoder())
	err := map[string]func(*Report, io.Reader) error{GoJSON: readGo, JUnit: readJUnit, TAP: readTAP}[format](r, decoded)
	if limited.N == 0 {
		err = ErrTooLarge
	}
	if err != nil && r.Incomplete == "" {
		r.Incomplete = err.Error()
	}
}

// ErrTooLarge is the reason given for a report past the size limit.
var ErrTooLarge = errors.New("the report is larger than the limit of 256 MiB")

// TooLarge reports whether a report file of this size is past the limit.
func TooLarge(size int64) bool { return size > maxBytes }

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

func (r *Report) add(test Test) {
	if test.Outcome != Failed || r.messages >= maxMessages {
		test.Message = ""
	} else {
		r.messages++
		test.Message = strings.Clone(strings.ToValidUTF8(test.Message[:min(len(test.Message), maxMessage)], ""))
	}
	r.Tests = append(r.Tests, test)
}

var locationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:file://)?((?:[A-Za-z]:)?[^\s():'"<>]+\.[A-Za-z]{1,5})(?::|", line | line )(\d+)`)
})

// locate finds the first file:line in a message that is not the runner's own.
// If want is given, only a file whose path contains it counts.
func (r *Report) locate(message, want string) (file string, line int) {
	if r.messages >= maxMessages {
		return "", 0
	}
	for _, found := range locationPattern().FindAllStringSubmatch(message[:min(len(message), 16*maxMessage)], 100) {
		if name := found[1]; strings.Contains(name, want) && !strings.Contains(name, "node_modules/") && !strings.Contains(name, "site-packages/") {
			line, _ = strconv.Atoi(found[2])
			return strings.Clone(name), line
		}
	}
	return "", 0
}

// LooksUnbuilt reports whether a runner's output says that the tests could not
// be compiled or imported, as opposed to having run and failed.
func LooksUnbuilt(output string) bool {
	for _, sign := range []string{
		"[build failed]", "[setup failed]", "could not compile", "COMPILATION ERROR", "Compilation failed", "Compilation error",
		"error TS", "undefined reference to", "cc1: fatal error", "cc: error", "clang: error", "compilation terminated", "No rule to make target", "ImportError", "ModuleNotFoundError", "SyntaxError",
		"Cannot find module", "ERR_MODULE_NOT_FOUND", "does not provide an export named", "Failed to load url",
		"Failed to resolve import", "Test suite failed to run", "collection failure", "LoadError", "Missing script",
	} {
		if strings.Contains(output, sign) {
			return true
		}
	}
	return false
}

var missingName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`TypeError: .* is not a (?:function|constructor)\s+at [^\n]*?([^\s(:]+):\d+|(?s:AttributeError: module .*\n)(\S+):\d+: AttributeError`)
})

// callsWhatIsGone recognises a test that itself names a function which the code
// lacks. That is how a rename shows in a language without a compiler.
func (r *Report) callsWhatIsGone(message string) bool {
	if r.messages >= maxMessages {
		return false
	}
	found := missingName().FindStringSubmatch(message)
	return found != nil && layout.Runnable(found[1]+found[2])
}
