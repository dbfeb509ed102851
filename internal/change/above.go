package change

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// changeAbove compares what lies above the project with the base.
func changeAbove(ctx context.Context, p *project.Project, w *workflow.State, base resolvedBase, now git.Worktree) ([]git.Change, error) {
	commit := base.base.Commit
	if base.rebuilt {
		commit = p.Repo.Head
	}
	before, err := p.TreeAbove(ctx, commit)
	if err != nil {
		return nil, err
	}
	if base.rebuilt && w.Seen != nil {
		before = before.With(git.Before(w.Seen.Above))
	}
	return git.Diff(before, now.Above), nil
}

// WithAbove extends the fingerprint of a check's files in the project by those above it that the check's paths match.
// Where there are none, it stays as it is.
func WithAbove(repo *git.Repo, content string, worktree git.Worktree, check planning.Check) string {
	above := worktree.Above.Filter(func(f git.File) bool { return glob.Match(check.Paths, f.Path) })
	if len(above) == 0 {
		return content
	}
	return repo.Fingerprint(above.With([]git.File{{Path: "project", Blob: repo.BlobOf(content)}}))
}

// EditedAbove lists the files above the project that a check depends on, and that were changed or removed between two scans.
func EditedAbove(before, after git.Worktree, check planning.Check) []git.Change {
	return slices.DeleteFunc(git.Diff(before.Above, after.Above), func(c git.Change) bool {
		return c.Old == "" || !glob.Match(check.Paths, c.Path)
	})
}

// Tested is the work together with what changed above the project, which checks and replays depend on as well.
func (v *View) Tested() []git.Change { return slices.Concat(v.Work(), v.Seen.Above) }
