package workflow

import (
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/zl/zl/planning"
)

func TestAnEndedWorkflowNeverChangesAndALedgerRebuildsItsState(t *testing.T) {
	names := slices.Sorted(maps.Keys(EventTypes()))
	rapid.Check(t, func(rt *rapid.T) {
		store, _ := planning.At(t.TempDir())
		w, err := Create(store, "w", &Started{Kind: "debug", Intent: Fix}, time.Unix(0, 0))
		if err != nil {
			rt.Fatal(err)
		}
		for i, name := range rapid.SliceOfN(rapid.SampledFrom(names), 0, 12).Draw(rt, "events") {
			before, length := w.State, len(w.History)
			err := w.Add(time.Unix(int64(i), 0), EventTypes()[name])
			refused := before.Ended() || name == "started"
			if refused != (err != nil) || refused && (len(w.History) != length || !reflect.DeepEqual(w.State, before)) {
				rt.Fatalf("%s on a %s workflow: %v", name, before.Status, err)
			}
		}
		if err := w.Save(); err != nil {
			rt.Fatal(err)
		}
		if read, err := Open(store, "w"); err != nil || read.Break() != nil || !reflect.DeepEqual(read.State, w.State) {
			rt.Fatalf("read %+v, %v\nwant %+v", read, err, w.State)
		}
	})
}

func TestSubstantial(t *testing.T) {
	w := State{ID: "debug-limit"}
	for content, want := range map[string]bool{
		w.Template("plan"): false, "# Plan: debug-limit\n\n**Status:** complete\nEvidence type: plan\n\nEvidence:\n\n- [x] TODO\n": false,
		"":                                    false,
		"Plan\n====\nWorkflow: debug-limit\n": false, w.Template("plan") + "Lower it.": true, "上限を直す": true,
	} {
		if Substantial(content, w.ID) != want {
			t.Errorf("Substantial(%q) is %v", content, !want)
		}
	}
}
