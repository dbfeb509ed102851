package drive

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// workplace is a lane's worktree, while one goroutine works in it.
type workplace struct {
	*driver
	piece *logbook.Piece
	lane  *logbook.Lane
	// owner is the attempt that a task's lane belongs to.
	owner *logbook.Lane

	// store is the project's folder in the worktree, and writer commits there.
	store  *planning.Store
	writer git.Writer
	policy planning.Policy
	env    toolchain.Env
	builds []toolchain.Build
	// knownRecords lists the workflows and grants that were there before any agent.
	knownRecords []string
	// warnings are for the next prompt.
	warnings []string
}

// enter gives the lane a worktree with its workflow active, or takes up the one that an earlier process left.
func (w *workplace) enter(ctx context.Context) error {
	_, err := os.Stat(filepath.Join(w.lane.Worktree, ".git"))
	isLeft := w.lane.Furnished && err == nil
	if !isLeft {
		if err := w.addWorktree(ctx); err != nil {
			return err
		}
	}
	if err := w.attach(ctx); err != nil {
		return err
	}
	if err := w.furnish(ctx, !isLeft); err != nil {
		return err
	}
	return w.takeUpRecords(ctx, isLeft)
}

func (w *workplace) addWorktree(ctx context.Context) error {
	if err := w.removeWorktree(ctx, w.lane); err != nil {
		return err
	}
	w.arranging.Lock()
	defer w.arranging.Unlock()
	repository := git.NewWriter(w.home.Repo)
	if err := refuseCheckedOut(ctx, repository, w.lane.Branch()); err != nil {
		return err
	}
	parent, err := newWorktreeParent(w.home)
	if err != nil {
		return err
	}
	// What is on the branch may be the user's own, or be merged by now, so it is built on and never replaced.
	tip := cmp.Or(w.home.Repo.History().Resolve(ctx, "refs/heads/"+w.lane.Branch()), w.lane.Commit)
	err = w.update(func() {
		w.lane.Worktree = filepath.Join(parent, filepath.Base(w.home.Repo.Top))
		w.lane.Parent = tip
		w.lane.Commit = tip
	})
	if err != nil {
		return err
	}
	return repository.AddWorktree(ctx, w.lane.Worktree, tip)
}

func refuseCheckedOut(ctx context.Context, repository git.Writer, branch string) error {
	at, err := repository.CheckedOutAt(ctx, branch)
	if err != nil || at == "" {
		return err
	}
	return fault.Failed("branch_in_use", "%s is checked out in %s", branch, at).
		Then("switch to another branch there, and run the command again")
}

// newWorktreeParent makes a folder outside the project, so that no runner or editor takes the worktree for a part of it.
// The user's state folder outlasts a restart, which the temporary one may not.
func newWorktreeParent(home *project.Project) (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if userHome, err := os.UserHomeDir(); state == "" && err == nil {
		state = filepath.Join(userHome, ".local", "state")
	}
	all := filepath.Join(state, "zl", "worktrees")
	if !filepath.IsAbs(all) || home.Repo.Owns(all) || os.MkdirAll(all, 0o700) != nil {
		var err error
		all, err = home.TempDir()
		if err != nil {
			return "", err
		}
	}
	parent, err := os.MkdirTemp(all, "drive-")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(parent)
}

// attach puts the worktree on the lane's branch and commit, and leaves its files alone.
func (w *workplace) attach(ctx context.Context) error {
	var err error
	w.store, err = planning.At(filepath.Join(w.lane.Worktree, w.home.Repo.Prefix))
	if err != nil {
		return fault.Failed("not_committed", "the last commit has nothing in %s", w.home.Repo.Prefix).Then("commit the project first")
	}
	repo, err := git.Open(ctx, w.store.Root())
	if err != nil {
		return err
	}
	w.writer = git.NewWriter(repo)
	return w.writer.Reset(ctx, w.lane.Branch(), w.lane.Commit)
}

// open reads the worktree's project as it is now.
func (w *workplace) open(ctx context.Context) (*project.Project, error) {
	unconfigured, err := project.OpenWithoutSettings(ctx, w.store, w.host())
	if err != nil {
		return nil, err
	}
	return unconfigured.Reopen()
}

func (w *workplace) host() project.Host {
	return project.Host{Clock: w.home.Host().Clock, Watch: w.watch, Environ: w.env}
}

// watch shows a running command, unless several could run at once.
func (d *driver) watch(label, command string) (output io.Writer, done func()) {
	if d.book.Terms.Jobs > 1 {
		return io.Discard, func() {}
	}
	return d.home.Watch(label, command)
}

// leave removes the worktree of a lane that has ended, unless it holds edits that no commit can.
func (w *workplace) leave(ctx context.Context) error {
	if w.lane.Worktree == "" {
		return nil
	}
	if w.holdsSubmoduleEdits(ctx) {
		w.tell(Event{Type: Noted, Message: "a submodule has edits that the branch cannot hold, so the worktree stays: " + w.lane.Worktree})
		return nil
	}
	return w.removeWorktree(ctx, w.lane)
}

func (w *workplace) holdsSubmoduleEdits(ctx context.Context) bool {
	if _, err := os.Stat(filepath.Join(w.lane.Worktree, ".gitmodules")); err != nil {
		return false
	}
	repo, err := git.Open(ctx, w.lane.Worktree)
	if err != nil {
		return false
	}
	before, beforeErr := repo.TreeAt(ctx, w.lane.Base)
	now, nowErr := repo.Scan(ctx)
	for _, change := range git.Diff(before, now.Files) {
		if change.New.Submodule() {
			return true
		}
	}
	return beforeErr != nil || nowErr != nil
}

func (d *driver) removeWorktree(ctx context.Context, lane *logbook.Lane) error {
	if lane.Worktree == "" {
		return nil
	}
	if err := d.update(func() { lane.Furnished = false }); err != nil {
		return err
	}
	d.removeTemporaryFiles(lane)
	d.arranging.Lock()
	defer d.arranging.Unlock()
	if err := git.NewWriter(d.home.Repo).RemoveWorktree(ctx, lane.Worktree); err != nil {
		return err
	}
	_ = os.Remove(filepath.Dir(lane.Worktree)) // it stays if the agent has put something beside the worktree
	return d.update(func() { lane.Worktree = "" })
}

// removeTemporaryFiles removes the replay folder that a worktree's checks have made.
func (d *driver) removeTemporaryFiles(lane *logbook.Lane) {
	store, err := planning.At(filepath.Join(lane.Worktree, d.home.Repo.Prefix))
	if err != nil {
		return
	}
	if temp, err := project.New(store, nil, project.Host{}).TempDir(); err == nil {
		_ = os.RemoveAll(temp) // a later check tidies up what is left
	}
}

// discard removes the worktrees and the branches of a lane and its tasks.
func (d *driver) discard(ctx context.Context, lane *logbook.Lane) error {
	for _, lane := range lane.WithTasks() {
		if err := d.removeWorktree(ctx, lane); err != nil {
			return err
		}
		if err := d.deleteBranch(ctx, lane); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) deleteBranch(ctx context.Context, lane *logbook.Lane) error {
	d.arranging.Lock()
	defer d.arranging.Unlock()
	repository := git.NewWriter(d.home.Repo)
	if err := refuseCheckedOut(ctx, repository, lane.Branch()); err != nil {
		return err
	}
	return repository.DeleteBranch(ctx, lane.Branch())
}
