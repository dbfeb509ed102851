package workflow

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
)

func TestALedgerGrowsByWhatChangedAndReadsBackWhole(t *testing.T) {
	const files = 300
	rapid.Check(t, func(rt *rapid.T) {
		store, err := planning.At(t.TempDir())
		if err != nil {
			rt.Fatal(err)
		}
		w, err := Create(store, "w", &Started{Kind: "debug"}, time.Time{})
		if err != nil {
			rt.Fatal(err)
		}
		versions := map[int]int{} // 1 stands for a file that is as the base has it
		var seen []*Seen
		for range 4 {
			versions[rapid.IntRange(0, files-1).Draw(rt, "file")] = rapid.IntRange(0, 3).Draw(rt, "version")
			now := &Seen{}
			for i := range files {
				if versions[i] != 1 {
					now.Change = append(now.Change, git.Change{Path: fmt.Sprintf("%03d", i), New: git.Blob(fmt.Sprintf("%040d", versions[i]))})
				}
			}
			if err := w.Add(time.Time{}, now); err != nil {
				rt.Fatal(err)
			}
			seen = append(seen, now)
		}
		if size := len(w.ledger.Events[len(seen)].Data); size > 300 {
			rt.Errorf("one edit took %d bytes", size)
		}
		if err := w.Save(); err != nil {
			rt.Fatal(err)
		}
		read, err := Open(store, "w")
		if err != nil {
			rt.Fatal(err)
		}
		for i, want := range seen {
			if entry := read.History[i+1]; entry.Type != "seen" || !reflect.DeepEqual(entry.Event, want) {
				rt.Fatalf("event %d came back as another %s event", i, entry.Type)
			}
		}
	})
}
