package variant

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/git"
)

const maxDependencyList = 32 << 20

// newDependencies names the changed files because of which a variant with old code lacks the dependencies that it had.
// What is installed stays as the working tree has it.
func (r *Runner) newDependencies(ctx context.Context, swaps []replayfolder.Swap) []string {
	restored := map[git.File]bool{}
	for _, swap := range swaps {
		restored[swap.File] = !swap.SettingsOnly
	}
	isRestored := func(c git.Change) bool { return restored[git.File{Path: c.Path, Blob: c.Old}] }
	if !slices.ContainsFunc(r.Change, isRestored) {
		return nil
	}
	var lists []string
	for _, c := range r.Change {
		followsVariant := deps.FetchedByBuild(c.Path) && isRestored(c)
		if deps.Decides(c.Path) && !followsVariant && !r.keepsDependencies(ctx, c) {
			lists = append(lists, c.Path)
		}
	}
	slices.Sort(lists)
	return slices.Compact(lists)
}

// keepsDependencies reports false for a side that cannot be read, since nothing can then be said of it.
func (r *Runner) keepsDependencies(ctx context.Context, c git.Change) bool {
	before, err := r.Repo.ReadBlobWithin(ctx, c.Old, maxDependencyList)
	if err != nil {
		return false
	}
	after, err := r.Repo.ReadWorkingWithin(git.File{Path: c.Path, Blob: c.New}, maxDependencyList)
	return err == nil && deps.Keeps(c.Path, before, after)
}
