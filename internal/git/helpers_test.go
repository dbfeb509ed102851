package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shell runs a script, and returns its output.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = Environ()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// newRepository returns the folder of an empty repository on which the user's settings have no effect.
func newRepository(t *testing.T, format string) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	shell(t, dir, "git init -q --object-format="+format+`
		mkdir -p .git/info
		git config user.name dev
		git config user.email dev@example.invalid`)
	return dir
}

func open(t *testing.T, dir string) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func scan(t *testing.T, repo *Repo, exclude ...string) Tree {
	t.Helper()
	work, err := repo.Scan(t.Context(), exclude...)
	if err != nil {
		t.Fatal(err)
	}
	return work.Files
}

func headTree(t *testing.T, repo *Repo) Tree {
	t.Helper()
	tree, err := repo.TreeAt(t.Context(), repo.Head)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func writeFile(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// changeFile commits a file, runs a script, and writes the file anew. It returns the repository and the change.
func changeFile(t *testing.T, format, before, script, after string) (*Repo, Change) {
	t.Helper()
	dir := newRepository(t, format)
	writeFile(t, dir, "file", before)
	shell(t, dir, "git add -A; git commit -qm one; "+script)
	writeFile(t, dir, "file", after)
	repo := open(t, dir)
	repo.Kept = t.TempDir()
	return repo, Diff(headTree(t, repo), scan(t, repo))[0]
}
