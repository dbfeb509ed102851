package change

import (
	"os/exec"
	"testing"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// history is a repository in which `commit NAME` adds a file and tags the commit with that name.
type history struct {
	*testing.T
	dir string
}

// newHistory has the commit start on main, and the branch work checked out.
func newHistory(t *testing.T, script string) history {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	h := history{T: t, dir: t.TempDir()}
	h.run("git init -q -b main; git config user.name dev; git config user.email dev@example.invalid")
	h.run("commit start; git checkout -qb work\n" + script)
	return h
}

func (h history) run(script string) {
	h.Helper()
	const commit = `commit() { echo "$1" >"$1"; git add -A; git commit -qm "$1"; git tag "$1"; }` + "\n"
	cmd := exec.CommandContext(h.Context(), "sh", "-ec", commit+script)
	cmd.Dir = h.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		h.Fatalf("%v: %s", err, output)
	}
}

func (h history) open() *project.Project {
	h.Helper()
	p, err := project.Open(h.Context(), h.dir, project.Host{Clock: time.Now})
	if err != nil {
		h.Fatal(err)
	}
	h.Cleanup(p.Close)
	return p
}

const mainMovesOn = "git checkout -q main; commit theirs; git checkout -q work\n"

func TestTheBaseOfARunningWorkflow(t *testing.T) {
	for name, test := range map[string]struct{ meanwhile, base string }{
		"nothing happens":          {"", "start"},
		"its own commits":          {"commit mine", "start"},
		"main moves on elsewhere":  {"commit mine\n" + mainMovesOn, "start"},
		"main is merged":           {"commit mine\n" + mainMovesOn + "git merge -q --no-edit main", "theirs"},
		"it is rebased on main":    {"commit mine\n" + mainMovesOn + "git rebase -q main", "theirs"},
		"another branch is merged": {"git checkout -qb side; commit aside; git checkout -q work; git merge -q side", "start"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, "")
			w := &workflow.State{ID: "w", Started: workflow.Started{Base: BaseAtHead(h.open())}}
			h.run(test.meanwhile)
			p := h.open()
			resolved, err := resolveBase(t.Context(), p, w)
			if err != nil {
				t.Fatal(err)
			}
			if want := p.Repo.History().Resolve(t.Context(), test.base); resolved.base.Commit != want {
				t.Errorf("the base is %s, want %s, which is %s", resolved.base.Commit, test.base, want)
			}
		})
	}
}

func TestTheForkOfARange(t *testing.T) {
	for name, test := range map[string]struct{ script, ref, fork, refusal string }{
		"main has moved on":       {script: "commit mine\n" + mainMovesOn, ref: "main", fork: "start"},
		"main was merged":         {script: mainMovesOn + "git merge -q main", ref: "main", fork: "theirs"},
		"only the remote has it":  {script: "git update-ref refs/remotes/origin/trunk start; commit mine", ref: "trunk", fork: "start"},
		"it is not in this clone": {ref: "release", refusal: "history_missing"},
		"no shared history":       {script: "git checkout -q --orphan other; commit alone", ref: "main", refusal: "no_merge_base"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newHistory(t, test.script).open()
			_, fork, err := Fork(t.Context(), p, test.ref)
			if test.refusal != "" {
				if !fault.Is(err, test.refusal) {
					t.Errorf("got %v, want %s", err, test.refusal)
				}
				return
			}
			if err != nil || fork != p.Repo.History().Resolve(t.Context(), test.fork) {
				t.Errorf("got %s, %v; want %s", fork, err, test.fork)
			}
		})
	}
}
