// Package docstest makes projects for the tests of the packages that work on documents.
package docstest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/zl/zl/internal/project"
)

// Project opens a new repository, without a commit, that holds the files.
func Project(t *testing.T, files map[string]string) *project.Project {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", t.TempDir())
	if output, err := exec.CommandContext(t.Context(), "git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, output)
	}
	Write(t, dir, files)
	clock := func() time.Time { return time.Date(2026, time.April, 1, 0, 0, 0, 0, time.UTC) }
	p, err := project.Open(t.Context(), dir, project.Host{Clock: clock})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// Write puts files into a folder.
func Write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
