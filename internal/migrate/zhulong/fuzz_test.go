package zhulong

import (
	"os"
	"path"
	"testing"

	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

func FuzzRecords(f *testing.F) {
	f.Add(`{"id": "a b", "workflow": "debug", "createdAt": "2026-01-01T00:00:00Z", "milestones": ["M"], "actions": ["plan"], "manualGates": {"plan": {"path": "../x"}}}`, "# Evidence Record: a\n- Workflow: a b\n## Rollback\n\nc\n")
	f.Add(`{"cases": [{"expected_terms": ["1", "000"]}], "snapshot": {"privacy": {}, "graphrag": {"a": 1}}}`, `{"graphrag": {"a": 2}}`)
	store, _ := planning.At(f.TempDir())
	f.Fuzz(func(t *testing.T, record, other string) {
		for name, content := range map[string]string{".planning/workflows/w/WORKFLOW_STATE.json": record, ".planning/goals/g/AUTHORIZATION.json": record, policy.LockFile: record, ".planning/evidence/e.md": other} {
			if _, err := store.Folder(path.Dir(name)); err != nil || os.WriteFile(store.Path(name), []byte(content), 0o644) != nil {
				t.Fatal("cannot write", name)
			}
		}
		_, _ = Grants(store)
		_, _, _ = Goldens(store, policy.LockFile, func(string) string { return other })
		var lock Lock
		_, _ = read(store, policy.LockFile, &lock)
		_, _ = lock.Config([]byte(other))
		workflows, _ := Workflows(store)
		for _, w := range workflows {
			if err := workflow.CheckID(w.ID); err != nil {
				t.Error(err)
			}
		}
	})
}
