package workflow

import (
	"os"
	"testing"

	"github.com/zl/zl/planning"
)

func FuzzRecords(f *testing.F) {
	f.Add(`{"version":1,"chain":"w","seq":1,"prev":"","at":"2026-01-01T00:00:00Z","type":"started","data":{"kind":"debug","grant":"g"}}
{"version":1,"chain":"w","seq":2,"prev":"0","at":"2026-01-01T00:00:00Z","type":"marked","data":{"gate":"plan"}}`)
	f.Add(`[{"id": "M1", "objective": "a", "allowedPaths": ["src/**"], "permissions": {"commit": true}}]`)
	store, _ := planning.At(f.TempDir())
	if _, err := store.Folder(workflowsDir + "/w"); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = ParseContracts("c.yml", []byte(source), Actions(), Permissions{})
		OutsideWritebacks([]byte(source))
		skim("w", []byte(source))
		if err := os.WriteFile(store.Path(workflowsDir+"/w/events.jsonl"), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		if w, err := Open(store, "w"); err == nil {
			if w.evidence(); w.Break() == nil && w.Origin == nil {
				t.Error("a whole record has no start")
			}
		}
	})
}
