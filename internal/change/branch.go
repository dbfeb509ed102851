package change

import (
	"context"

	"github.com/zl/zl/internal/project"
)

// CommittedBranch finds what there is to judge on a branch that has commits of its own and nothing uncommitted.
// It returns the default branch's name and its newest commit that the branch holds, or nothing in any other state.
func CommittedBranch(ctx context.Context, p *project.Project) (defaultBranch, fork string, err error) {
	if p.Repo.Branch == "" || p.Repo.Head == "" {
		return "", "", nil
	}
	name, tips := p.Repo.History().DefaultBranch(ctx)
	if len(tips) == 0 || name == p.Repo.Branch {
		return "", "", nil
	}
	fork = p.Repo.History().MergeBase(ctx, p.Repo.Head, tips...)
	if fork == "" || fork == p.Repo.Head {
		return "", "", nil
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return "", "", err
	}
	uncommitted, err := Uncommitted(ctx, p, worktree)
	if err != nil || len(uncommitted) > 0 {
		return "", "", err
	}
	return name, fork, nil
}
