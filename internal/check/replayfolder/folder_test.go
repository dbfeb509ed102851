package replayfolder

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zl/zl/internal/git"
)

// listTree prints every name below a folder, with each file's content and execute bit and each link's destination.
const listTree = `find . -name .git -prune -o -print | sort | while read -r f; do
	if [ -L "$f" ]; then echo "$f -> $(readlink "$f")"; elif [ -d "$f" ]; then echo "$f/"
	else echo "$f $(cat "$f") $([ -x "$f" ] && echo executable)"; fi; done`

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = git.Environ()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// project is a repository with the temporary folder that belongs to it.
type project struct{ dir, home string }

func newProject(t *testing.T) project {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	shell(t, dir, `git init -q; mkdir -p src/deep node_modules/lib; printf 'node_modules\n.env\ndist\n' > .gitignore
		echo a > src/a; echo b > src/deep/b; echo l > node_modules/lib/l; echo e > .env; ln -s ../src node_modules/own; git add -A`)
	time.Sleep(2 * fineClock) // a file that is newer is copied each time
	return project{dir: dir, home: t.TempDir()}
}

// update does what one check does, and returns the copy's path.
func (p project) update(t *testing.T, swaps ...Swap) string {
	t.Helper()
	repo, err := git.Open(t.Context(), p.dir)
	if err != nil {
		t.Fatal(err)
	}
	worktree, err := repo.Scan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	folder, err := Open(t.Context(), repo, worktree.Files, p.home)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if err := folder.Update(t.Context(), swaps); err != nil {
		t.Fatal(err)
	}
	return folder.Top
}

func TestUpdateMakesTheCopyEqualAgain(t *testing.T) {
	p := newProject(t)
	copied := p.update(t)
	steps := []struct{ name, inCopy, inTree string }{
		{name: "an edit that keeps size and date", inCopy: "touch -r src/a ref; echo x > src/a; touch -r ref src/a"},
		{name: "an edit through a workspace link", inCopy: "echo x > node_modules/own/deep/b"},
		{name: "spoiled dependencies", inCopy: "echo x > node_modules/lib/l; rm .env"},
		{name: "closed folders", inCopy: "mkdir -p new/in; chmod 0 new src/deep"},
		{name: "a folder replaced by a link to the user's", inCopy: "rm -r src; ln -s " + p.dir + "/node_modules src"},
		{name: "the user's edits", inTree: "echo y > src/a; chmod +x src/deep/b; echo y > node_modules/lib/l; echo n > src/new"},
		{name: "a file for a folder", inTree: "rm -r src/deep src/a; echo f > src/deep; mkdir src/a; echo g > src/a/g"},
	}
	for _, step := range steps {
		shell(t, p.dir, step.inTree)
		want := shell(t, p.dir, listTree)
		shell(t, copied, step.inCopy)
		p.update(t)
		if got := shell(t, copied, listTree); got != want {
			t.Errorf("after %s the copy has\n%s\nwant\n%s", step.name, got, want)
		}
		if got := shell(t, p.dir, listTree); got != want {
			t.Errorf("after %s the user's tree has\n%s\nwant\n%s", step.name, got, want)
		}
	}
}

func TestUpdateLeavesUnchangedFilesInPlace(t *testing.T) {
	p := newProject(t)
	name := filepath.Join(p.update(t), "src/deep/b")
	before, err := entryAt(name)
	if err != nil {
		t.Fatal(err)
	}
	shell(t, p.dir, "echo edited > src/a")
	p.update(t)
	after, err := entryAt(name)
	if err != nil || after.stamp != before.stamp {
		t.Errorf("the file was copied again: %v", err)
	}
}

func TestDamagedRecordOfCopiesVouchesForNothing(t *testing.T) {
	p := newProject(t)
	copied := p.update(t)
	damages := []string{": > " + copiesFile, "echo other > " + copiesFile, "head -c 200 " + copiesFile + " > cut; mv cut " + copiesFile}
	for _, damage := range damages {
		shell(t, p.home, damage)
		shell(t, copied, "echo x > src/a; echo x > src/deep/b")
		p.update(t)
		if got, want := shell(t, copied, listTree), shell(t, p.dir, listTree); got != want {
			t.Errorf("after %q the copy has\n%s\nwant\n%s", damage, got, want)
		}
	}
}

func TestSwapsLastForOneUpdate(t *testing.T) {
	p := newProject(t)
	giving := func(name, content string) Swap {
		write := func(_ context.Context, to io.Writer) error {
			_, err := io.WriteString(to, content)
			return err
		}
		return Swap{File: git.File{Path: name, Blob: git.Blob(strings.Repeat("1", 40))}, Write: write}
	}
	copied := p.update(t, giving("src/a", "first"), giving("src/a", "last"), giving("old/c", "c"), Swap{File: git.File{Path: "src/deep/b"}})
	if got := shell(t, copied, "cat src/a old/c; ls src; git ls-files old src"); got != "lastca\nold/c\nsrc/a" {
		t.Errorf("the swapped copy gives %q", got)
	}
	p.update(t)
	if got, want := shell(t, copied, listTree), shell(t, p.dir, listTree); got != want {
		t.Errorf("the copy has\n%s\nwant\n%s", got, want)
	}
}

func TestNothingInTheCopyLeadsToTheUsersTree(t *testing.T) {
	p := newProject(t)
	outside := t.TempDir()
	shell(t, p.dir, `mv node_modules `+outside+`; ln -s `+outside+`/node_modules .; mkdir node_modules/.bin dist; echo built > dist/a
		ln -s "$PWD/src" node_modules/absolute; echo "exec $PWD/src/a" > node_modules/.bin/run`)
	copied := p.update(t)
	shell(t, copied, "[ ! -e dist ]; echo x > node_modules/absolute/a; echo x > node_modules/lib/l")
	if got := shell(t, p.dir, "cat src/a node_modules/lib/l"); got != "a\nl" {
		t.Errorf("the user's files now hold %q", got)
	}
	if got := shell(t, copied, "cat node_modules/.bin/run"); got != "exec "+copied+"/src/a" {
		t.Errorf("the launcher holds %q", got)
	}
}
