package turn

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// Reading returns the project with the uncommitted files of its turns in reach.
func Reading(p *project.Project) *project.Project {
	return p.WithRepo(p.Repo.KeepingIn(p.Path(blobsDir)))
}

// BaseNow returns what the turn's own work is measured from. What came with a switch
// of branch, and what other conversations have edited, is no part of that work.
func (t *Turn) BaseNow(ctx context.Context, p *project.Project) (workflow.Base, error) {
	base, err := t.afterSwitching(ctx, p)
	if err != nil {
		return workflow.Base{}, err
	}
	names := t.editedOnlyByOthers(p)
	if len(names) == 0 {
		return base, nil
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return workflow.Base{}, err
	}
	base.Overlay = slices.DeleteFunc(slices.Clone(base.Overlay), func(f git.File) bool { return slices.Contains(names, f.Path) })
	for _, name := range names {
		base.Overlay = append(base.Overlay, git.File{Path: name, Blob: worktree.Files.Get(name)})
	}
	slices.SortFunc(base.Overlay, func(a, b git.File) int { return strings.Compare(a.Path, b.Path) })
	return base, nil
}

// afterSwitching moves the base to the commit that the agent checked out before it made any of its own.
func (t *Turn) afterSwitching(ctx context.Context, p *project.Project) (workflow.Base, error) {
	if p.Repo.Head == t.Base.Head {
		return t.Base, nil
	}
	reflog := p.Repo.History().Reflog(ctx)
	start := slices.IndexFunc(reflog, func(step git.Step) bool { return step.Commit == t.Base.Head })
	arrival := t.Base.Head
	for i := start - 1; i >= 0 && reflog[i].To != ""; i-- {
		arrival = reflog[i].Commit
	}
	if arrival == t.Base.Head {
		return t.Base, nil
	}

	// Of what was uncommitted, only that counts which came along, and was not stashed.
	worktree, err := p.Scan(ctx)
	if err != nil {
		return workflow.Base{}, err
	}
	left := func(f git.File) bool { return worktree.Files.Get(f.Path) != f.Blob }
	return workflow.Base{Commit: arrival, Head: arrival, Overlay: slices.DeleteFunc(slices.Clone(t.Base.Overlay), left)}, nil
}
