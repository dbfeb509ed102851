package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Writer makes worktrees, branches and commits. It runs none of the repository's hooks.
//
// Neither an interrupt nor a kill of this program stops one of its git commands halfway, since that would leave
// a lock or a broken worktree in the user's repository.
type Writer struct{ repo *Repo }

// NewWriter returns a writer for the repository's working tree.
func NewWriter(repo *Repo) Writer { return Writer{repo: repo} }

func (w Writer) run(ctx context.Context, c command, args ...string) (string, error) {
	c.detached = true
	if c.dir == "" {
		c.dir = w.repo.Top
	}
	out, err := c.run(context.WithoutCancel(ctx), args...)
	return strings.TrimSpace(out), err
}

func (w Writer) do(ctx context.Context, args ...string) error {
	_, err := w.run(ctx, command{}, args...)
	return err
}

// AddWorktree checks a commit out in a new folder, with those submodules that are checked out here.
func (w Writer) AddWorktree(ctx context.Context, dir, commit string) error {
	if err := w.do(ctx, "worktree", "add", "--quiet", "--detach", dir, commit); err != nil {
		return err
	}
	return w.lendSubmodules(ctx, w.repo.Top, dir)
}

// lendSubmodules clones from the user's own copies, so that nothing is fetched.
func (w Writer) lendSubmodules(ctx context.Context, from, to string) error {
	if !exists(filepath.Join(to, ".gitmodules")) {
		return nil
	}
	listed, err := command{dir: to}.run(ctx, "ls-files", "-z", "-v", "-s")
	if err != nil {
		return err
	}
	for _, file := range w.repo.parseIndex(listed).files {
		source, target := filepath.Join(from, file.Path), filepath.Join(to, file.Path)
		if !file.Blob.Submodule() || !exists(filepath.Join(source, ".git")) {
			continue
		}
		if err := w.do(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--", source, target); err != nil {
			return err
		}
		_, commit := file.Blob.split()
		if _, err := w.run(ctx, command{dir: target}, "checkout", "--quiet", "--detach", commit); err != nil {
			return err
		}
		if err := w.lendSubmodules(ctx, source, target); err != nil {
			return err
		}
	}
	return nil
}

// RemoveWorktree removes a worktree with all that is in it, also one that was never finished or is already gone.
func (w Writer) RemoveWorktree(ctx context.Context, dir string) error {
	remove := []string{"worktree", "remove", "--force", "--force", dir}
	if w.do(ctx, remove...) == nil {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	_ = w.do(ctx, remove...) // fails if git never knew of it
	return nil
}

// CheckedOutAt returns the working tree that is on a branch, or "".
func (w Writer) CheckedOutAt(ctx context.Context, branch string) (string, error) {
	return w.run(ctx, command{}, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch)
}

// DeleteBranch does nothing for a branch that does not exist.
func (w Writer) DeleteBranch(ctx context.Context, branch string) error {
	return w.do(ctx, "update-ref", "-d", "refs/heads/"+branch)
}

// Reset puts a branch, HEAD and the index at a commit, and leaves the files as they are.
// It is for a worktree in which nothing else runs, and undoes whatever was done there with git.
func (w Writer) Reset(ctx context.Context, branch, commit string) error {
	// The index can hide edits behind flags, and a killed git leaves its locks.
	for _, name := range []string{"index", "index.lock", "HEAD.lock", "rebase-merge", "rebase-apply", "sequencer"} {
		if err := os.RemoveAll(filepath.Join(w.repo.gitDir, name)); err != nil {
			return err
		}
	}
	if err := w.do(ctx, "symbolic-ref", "HEAD", "refs/heads/"+branch); err != nil {
		return err
	}
	return w.do(ctx, "reset", "--quiet", "--mixed", commit, "--")
}

// Snapshot describes a commit of the whole working tree.
type Snapshot struct {
	Parent  string
	Message string
	// LeaveOut names untracked files of the project.
	LeaveOut []string
}

// Commit makes a snapshot the tip of the present branch. That is its parent if nothing differs from it.
func (w Writer) Commit(ctx context.Context, snapshot Snapshot) (string, error) {
	pathspec := ":/\x00"
	for _, name := range snapshot.LeaveOut {
		pathspec += ":(top,exclude,literal)" + w.repo.Prefix + name + "\x00"
	}
	add := []string{"-c", "core.safecrlf=false", "add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"}
	if _, err := w.run(ctx, command{stdin: pathspec}, add...); err != nil {
		return "", err
	}
	tree, err := w.run(ctx, command{}, "write-tree")
	if err != nil {
		return "", err
	}
	parentTree, err := w.run(ctx, command{}, "rev-parse", snapshot.Parent+"^{tree}")
	if err != nil {
		return "", err
	}
	commit := snapshot.Parent
	if tree != parentTree {
		commit, err = w.run(ctx, command{stdin: snapshot.Message, env: w.identity(ctx)}, "commit-tree", "-p", snapshot.Parent, tree)
		if err != nil {
			return "", err
		}
	}
	return commit, w.do(ctx, "update-ref", "HEAD", commit)
}

// identity is empty where git knows the user. Work is not to be lost for want of a name.
func (w Writer) identity(ctx context.Context) []string {
	if w.do(ctx, "var", "GIT_COMMITTER_IDENT") == nil && w.do(ctx, "var", "GIT_AUTHOR_IDENT") == nil {
		return nil
	}
	return []string{"GIT_AUTHOR_NAME=zl", "GIT_AUTHOR_EMAIL=zl@localhost", "GIT_COMMITTER_NAME=zl", "GIT_COMMITTER_EMAIL=zl@localhost"}
}

// Apply makes in the working tree the edits that lead from one commit to another, but for those in one of the
// project's folders. It reports false, and changes nothing, if they do not fit. Applying them twice does no harm.
func (w Writer) Apply(ctx context.Context, from, to, except string) (bool, error) {
	diff := []string{"diff-tree", "-p", "--binary", "--no-renames", from, to, "--", ":(top,exclude,literal)" + w.repo.Prefix + except}
	patch, err := command{dir: w.repo.Top}.run(ctx, diff...)
	if err != nil || patch == "" {
		return err == nil, err
	}
	applies := func(flags ...string) bool {
		_, err := w.run(ctx, command{stdin: patch}, append([]string{"apply", "--whitespace=nowarn"}, flags...)...)
		return err == nil
	}
	return applies("--reverse", "--check") || applies(), nil
}
