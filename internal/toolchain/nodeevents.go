package toolchain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/zl/zl/internal/toolchain/report"
)

// nodeEvents is the format in which the hooks report one process of a runner: a start, its tests, and an end.
func nodeEvents() report.Format { return report.Format{Name: "node-events", Parse: parseNodeEvents} }

type nodeEvent struct {
	Event  string `json:"event"`
	Runner string `json:"runner"`
	Reason string `json:"reason"`

	File     string         `json:"file"`
	Name     string         `json:"name"`
	Line     int            `json:"line"`
	Outcome  report.Outcome `json:"outcome"`
	Message  string         `json:"message"`
	Unloaded bool           `json:"unloaded"`
	// Origin is the file in which the error was thrown.
	Origin string `json:"origin"`
}

func parseNodeEvents(into *report.Report, source io.Reader) error {
	taken := map[string]bool{}
	for _, test := range into.Tests {
		taken[test.ID] = true
	}
	runner := "a test runner"
	ended := false
	decoder := json.NewDecoder(source)
	for {
		var event nodeEvent
		err := decoder.Decode(&event)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return fmt.Errorf("the report of %s is cut off or damaged: %w", runner, err)
		}
		switch event.Event {
		case "start":
			runner = cmp.Or(event.Runner, runner)
		case "test":
			test := event.test()
			test.ID = untakenID(taken, test.ID)
			into.Add(test)
		case "incomplete":
			into.MarkIncomplete(event.Reason)
		case "end":
			ended = true
		}
	}
	if !ended {
		return fmt.Errorf("%s ended before it had run all its tests", runner)
	}
	return nil
}

// untakenID numbers the second and later tests of one name.
func untakenID(taken map[string]bool, id string) string {
	unique := id
	for n := 2; taken[unique]; n++ {
		unique = fmt.Sprintf("%s (%d)", id, n)
	}
	taken[unique] = true
	return unique
}

func (e nodeEvent) test() report.Test {
	test := report.Test{
		ID:       e.Name,
		Name:     e.Name,
		Outcome:  e.Outcome,
		File:     e.File,
		Line:     e.Line,
		Message:  e.Message,
		Unloaded: e.Unloaded || e.callsMissingName(),
	}
	if e.File != "" && e.File != e.Name {
		test.ID = e.File + "::" + e.Name
	}
	if e.Outcome != report.Passed && e.Outcome != report.Skipped {
		test.Outcome = report.Failed
	}
	return test
}

var notCallable = lazyPattern(`^TypeError: .* is not a (?:function|constructor)`)

// callsMissingName recognises a test that itself names a function which the code lacks, as after a rename.
func (e nodeEvent) callsMissingName() bool {
	inTestCode := e.Origin != "" && (e.Origin == e.File || Runnable(e.Origin))
	return inTestCode && notCallable().MatchString(e.Message)
}
