//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// startFix starts the workflow w, a fix that the user asked for.
const startFix = "zl debug 'the limit' --intent fix --source user-message --id w"

// repository is a scratch project for tests that need more control over processes than a script has.
type repository struct {
	*testing.T
	dir string
	env []string
}

// newFolder makes an empty folder to run commands in, and lets the test run in parallel.
func newFolder(t *testing.T) repository {
	t.Helper()
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "shop")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	env := append(environment(t, t.TempDir()), "TMPDIR="+t.TempDir())
	return repository{T: t, dir: dir, env: env}
}

// newRepository makes a repository from testdata/projects, with zl set up and everything committed.
func newRepository(t *testing.T, project string) repository {
	t.Helper()
	r := newFolder(t)
	r.copyProject(project)
	r.sh("git init -q -b main && zl init && git add -A && git commit -q -m start")
	return r
}

func (r repository) copyProject(name string) {
	r.Helper()
	archive, err := txtar.ParseFile("testdata/projects/" + name + ".txtar")
	if err != nil {
		r.Fatal(err)
	}
	if err := txtar.Write(archive, r.dir); err != nil {
		r.Fatal(err)
	}
}

func (r repository) command(script string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), "sh", "-c", script)
	cmd.Dir = r.dir
	cmd.Env = r.env
	return cmd
}

// sh runs a script that must succeed, and returns all that it printed.
func (r repository) sh(script string) string {
	r.Helper()
	out, err := r.command(script).CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// expect requires that output holds each of the wanted texts.
func (r repository) expect(output string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			r.Errorf("%q is not in:\n%s", want, output)
		}
	}
}

// eventually waits for something that another process does.
func (r repository) eventually(what string, holds func() bool) {
	r.Helper()
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			r.Fatalf("still waiting until %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// decode parses a JSON document into target.
func (r repository) decode(document string, target any) {
	r.Helper()
	if err := json.Unmarshal([]byte(document), target); err != nil {
		r.Fatalf("%v, in:\n%s", err, document)
	}
}

// write writes a file, named from the project's root.
func (r repository) write(name, content string) {
	r.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o644); err != nil {
		r.Fatal(err)
	}
}

// needProgram returns a program's path, and skips the test without it.
func needProgram(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("needs %s", name)
	}
	return path
}
