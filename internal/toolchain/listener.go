package toolchain

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/zl/zl/internal/toolchain/report"
)

// listenerEvent is a line that zl's listener in RSpec or Gradle writes.
type listenerEvent struct {
	report.Test
	// Event is due, start, end, begin, test, unbuilt or incomplete. A test's begin and its result have the same key.
	Event string `json:"event"`
	Key   string `json:"key"`
	Suite string `json:"suite"`
}

// readListenerEvents adds the tests to a report, each as place has changed it. It returns the suites with a failed test.
func readListenerEvents(into *report.Report, source io.Reader, place func(*report.Test)) (map[string]bool, error) {
	failedSuites := map[string]bool{}
	running := map[string]report.Test{}
	open := 0
	decoder := json.NewDecoder(source)
	for {
		var event listenerEvent
		err := decoder.Decode(&event)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("the report is cut off or damaged: %w", err)
		}
		switch event.Event {
		case "start":
			open++
		case "end":
			open--
		case "unbuilt":
			into.Unbuilt = append(into.Unbuilt, event.Message)
		case "incomplete":
			into.MarkIncomplete(event.Message)
		case "begin":
			running[event.Key] = event.Test
		case "test":
			delete(running, event.Key)
			place(&event.Test)
			into.Add(event.Test)
			if event.Outcome == report.Failed {
				failedSuites[event.Suite] = true
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(running)) {
		test := running[key]
		place(&test)
		into.AddUnfinished(test)
	}
	if open != 0 || len(running) > 0 {
		into.MarkIncomplete("the run ended early, before all of its tests had reported")
	}
	return failedSuites, nil
}
