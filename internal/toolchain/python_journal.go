package toolchain

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zl/zl/internal/toolchain/report"
)

// pythonJournal is the format that the hooks for pytest, unittest and doctest write: one file for each call, one event to a line.
func pythonJournal() report.Format {
	return report.Format{Name: "python-journal", Parse: parsePythonJournal}
}

type pythonEvent struct {
	Event string `json:"event"`
	// Key ties a test's result to its start.
	Key      string         `json:"key"`
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	File     string         `json:"file"`
	Line     int            `json:"line"`
	Outcome  report.Outcome `json:"outcome"`
	Message  string         `json:"message"`
	Unloaded bool           `json:"unloaded"`
	// MissingIn is the file that used a name which does not exist.
	MissingIn string `json:"missingIn"`
	Problem   string `json:"problem"`
}

func parsePythonJournal(into *report.Report, source io.Reader) error {
	running := map[string]report.Test{}
	problem := "the Python tests ended early"
	decoder := json.NewDecoder(source)
	for {
		var event pythonEvent
		if decoder.Decode(&event) != nil {
			break // a journal that is cut off or damaged lacks its end
		}
		switch event.Event {
		case "start":
			running[event.Key] = event.test()
		case "loaded":
			delete(running, event.Key)
		case "result":
			delete(running, event.Key)
			into.Add(event.test())
		case "end":
			problem = event.Problem
		}
	}
	if problem == "" {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(running)) {
		into.AddUnfinished(running[key])
	}
	return errors.New(problem)
}

func (e pythonEvent) test() report.Test {
	// A name that the code itself lacks is a fault of the code.
	missingInTest := e.MissingIn != "" && (Runnable(filepath.ToSlash(e.MissingIn)) || isPythonTestSupport(e.MissingIn))
	return report.Test{
		ID:       e.ID,
		Name:     e.Name,
		Outcome:  e.Outcome,
		File:     e.File,
		Line:     e.Line,
		Message:  e.Message,
		Unloaded: e.Unloaded || missingInTest,
	}
}

// isPythonTestSupport looks only at the end of an absolute path, since the project itself may lie in a folder of tests.
func isPythonTestSupport(name string) bool {
	base := filepath.Base(name)
	return base == "conftest.py" || BelongsToTests(filepath.Base(filepath.Dir(name))+"/"+base)
}
