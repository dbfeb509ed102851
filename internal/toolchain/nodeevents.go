package toolchain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

// nodeEvent is a line in the report of one process of a JavaScript runner.
type nodeEvent struct {
	// Event is start, test, incomplete or end. Where results come late, began and left tell how far the run got.
	// The event junit stands for the tests in Bun's own report.
	Event  string `json:"event"`
	Runner string `json:"runner"`
	Reason string `json:"reason"`

	File     string         `json:"file"`
	Name     string         `json:"name"`
	Line     int            `json:"line"`
	Outcome  report.Outcome `json:"outcome"`
	Message  string         `json:"message"`
	Unloaded bool           `json:"unloaded"`
	Group    bool           `json:"group"`
	// TimedOut says that the runner itself gave up waiting for the test.
	TimedOut bool `json:"timedOut"`
	// Origin is the file in which the error was thrown.
	Origin string `json:"origin"`
}

// nodeReader reads the reports that the hooks write in scratch.
type nodeReader struct {
	root    string
	scratch string
	// names lists the selected tests, if any. Runners call the others skipped, which the project did not ask for.
	names []string
}

// nodeRun is what one process of a runner has reported.
type nodeRun struct {
	runner     string
	results    []nodeEvent
	incomplete string
	ended      bool
	// running and left hold the tests that began, until results replace them.
	running []nodeEvent
	left    []nodeEvent
}

func (r nodeReader) format() report.Format { return report.Format{Name: "node-events", Parse: r.parse} }

func (r nodeReader) parse(into *report.Report, source io.Reader) error {
	run := nodeRun{runner: "a test runner"}
	err := r.read(&run, source)
	if !run.ended {
		run.incomplete = cmp.Or(run.incomplete, run.runner+" ended before it had run all its tests")
	}
	tests := run.tests()
	taken := map[string]int{}
	for _, test := range into.Tests {
		taken[test.ID] = 1
	}
	for _, test := range tests {
		test.ID = untakenID(taken, test.ID)
		switch {
		case test.Unfinished:
			into.AddUnfinished(test)
		case test.Outcome != report.Skipped || r.names == nil || slices.Contains(r.names, test.Name):
			into.Add(test)
		}
	}
	into.MarkIncomplete(run.incomplete)
	return err
}

func (r nodeReader) read(run *nodeRun, source io.Reader) error {
	decoder := json.NewDecoder(source)
	for {
		var event nodeEvent
		err := decoder.Decode(&event)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			run.incomplete = cmp.Or(run.incomplete, "the report of "+run.runner+" is cut off or damaged")
			return err
		}
		if event.Event != "junit" {
			run.hear(event)
			continue
		}
		results, err := r.readBunReport(event.Name)
		if err != nil {
			return err
		}
		run.results = append(run.results, results...)
	}
}

// readBunReport reads the files that the shim has written for one call.
func (r nodeReader) readBunReport(call string) ([]nodeEvent, error) {
	base := filepath.Join(r.scratch, filepath.Base(call))
	root, err := filepath.EvalSymlinks(r.root)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Rel(root, strings.TrimSuffix(readText(base+".dir"), "\n"))
	if err != nil {
		return nil, fmt.Errorf("finding the folder in which Bun ran: %w", err)
	}
	file, err := os.Open(base + ".xml")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parseBunReport(io.LimitReader(file, report.MaxBytes), dir)
}

func (r *nodeRun) hear(event nodeEvent) {
	switch event.Event {
	case "start":
		r.runner = cmp.Or(event.Runner, r.runner)
	case "test":
		r.results = append(r.results, event)
	case "began":
		r.running = append(r.running, event)
	case "left":
		r.leave(event)
	case "incomplete":
		r.incomplete = cmp.Or(r.incomplete, event.Reason)
	case "end":
		r.ended = true
	}
}

func (r *nodeRun) leave(event nodeEvent) {
	at := slices.IndexFunc(r.running, func(running nodeEvent) bool { return running.id() == event.id() })
	if at >= 0 {
		event.Line = cmp.Or(event.Line, r.running[at].Line)
		r.running = slices.Delete(r.running, at, at+1)
	}
	if event.Outcome != "" {
		r.left = append(r.left, event)
	}
}

// tests lists the results. If the run was cut short, it adds what is known of the tests that have none.
func (r *nodeRun) tests() []report.Test {
	var tests []report.Test
	reported := map[string]int{}
	for _, event := range r.results {
		tests = append(tests, event.test())
		reported[event.id()]++
	}
	if r.incomplete == "" {
		return tests
	}
	for _, event := range slices.Concat(r.left, r.running) {
		reported[event.id()]--
		if reported[event.id()] >= 0 || event.Event == "began" && slices.ContainsFunc(r.running, event.holds) {
			continue
		}
		test := event.test()
		test.Unfinished = event.Event == "began"
		test.Hung = event.TimedOut
		tests = append(tests, test)
	}
	return tests
}

// holds reports whether the event is about the file or the group that another test is in.
func (e nodeEvent) holds(other nodeEvent) bool {
	return strings.HasPrefix(other.id(), e.id()+"::") || strings.HasPrefix(other.id(), e.id()+titleSeparator)
}

// untakenID numbers the second and later tests of one name. taken holds the last number that each id was given.
func untakenID(taken map[string]int, id string) string {
	unique := id
	for taken[unique] > 0 {
		taken[id]++
		unique = fmt.Sprintf("%s (%d)", id, taken[id])
	}
	taken[unique] = 1
	return unique
}

func (e nodeEvent) id() string {
	if e.File == "" || e.File == e.Name {
		return e.Name
	}
	return e.File + "::" + e.Name
}

func (e nodeEvent) test() report.Test {
	test := report.Test{
		ID:       e.id(),
		Name:     e.Name,
		Outcome:  e.Outcome,
		File:     e.File,
		Line:     e.Line,
		Message:  e.Message,
		Group:    e.Group,
		Unloaded: e.Unloaded || e.callsMissingName(),
	}
	if e.Outcome != report.Passed && e.Outcome != report.Skipped {
		test.Outcome = report.Failed
	}
	return test
}

var notCallable = text.Pattern(`^TypeError: .* is not a (?:function|constructor)`)

// callsMissingName recognises a test that itself names a function which the code lacks, as after a rename.
func (e nodeEvent) callsMissingName() bool {
	inTestCode := e.Origin != "" && (e.Origin == e.File || Runnable(e.Origin))
	return inTestCode && notCallable().MatchString(e.Message)
}
