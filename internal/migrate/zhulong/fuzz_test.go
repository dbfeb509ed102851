package zhulong

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

const workflowFile = ".planning/workflows/w/WORKFLOW_STATE.json"

func newStore(t testing.TB) *planning.Store {
	t.Helper()
	store, err := planning.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func write(t *testing.T, store *planning.Store, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(store.Path(name)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(store.Path(name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// FuzzRecords reads one text as each of Zhulong's JSON records, and another as its evidence, a document and its settings.
func FuzzRecords(f *testing.F) {
	f.Add(
		`{"id": "a b", "workflow": "debug", "createdAt": "2026-01-01T00:00:00Z",
		  "milestones": ["M"], "actions": ["plan"], "manualGates": {"plan": {"path": "../x"}}}`,
		"# Evidence Record: a\n- Workflow: a b\n## Rollback\n\nc\n",
	)
	f.Add(
		`{"cases": [{"expected_terms": ["1", "000"]}], "snapshot": {"privacy": {}, "graphrag": {"a": 1}}}`,
		`{"graphrag": {"a": 2}}`,
	)
	f.Add(`{"snapshot": {"privacy": {}}}`, "null")
	store := newStore(f)
	f.Fuzz(func(t *testing.T, record, other string) {
		write(t, store, workflowFile, record)
		write(t, store, ".planning/goals/g/AUTHORIZATION.json", record)
		write(t, store, policy.LockFile, record)
		write(t, store, evidenceDir+"/e.md", other)

		// Any of these may refuse the text, and none may panic.
		_, _, _ = Goldens(store, policy.LockFile, func(string) string { return other })
		var lock Lock
		_, _ = read(store, policy.LockFile, &lock)
		_, _ = lock.Config([]byte(other))
		grants, _ := Grants(store)
		workflows, _ := Workflows(store)

		for _, g := range grants {
			if err := workflow.CheckID(g.ID); err != nil {
				t.Error(err)
			}
		}
		for _, w := range workflows {
			if err := workflow.CheckID(w.ID); err != nil {
				t.Error(err)
			}
		}
	})
}
