package zhulong

import (
	"runtime"
	"testing"
)

func TestAFolderThatCannotBeListedIsNotTakenForAnEmptyOne(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows reports a file in a folder's place as no such folder")
	}
	store := newStore(t)
	write(t, store, workflowFile, `{"id": "w", "workflow": "debug", "createdAt": "2026-01-01T00:00:00Z"}`)
	if workflows, err := Workflows(store); err != nil || len(workflows) != 1 {
		t.Fatalf("without evidence: got %v, %v; want one workflow", workflows, err)
	}

	write(t, store, evidenceDir, "a file in the folder's place")
	if _, err := Workflows(store); err == nil {
		t.Error("the workflow would be migrated without its evidence")
	}
	write(t, store, ".planning/goals", "a file in the folder's place")
	if _, err := Grants(store); err == nil {
		t.Error("the project would be migrated without its grants")
	}
}
