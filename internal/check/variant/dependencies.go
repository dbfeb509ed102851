package variant

import (
	"context"
	"path"
	"slices"

	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/git"
)

const maxDependencyList = 32 << 20

// newDependencies names the changed files because of which a variant with old code lacks the dependencies that it had.
// What is installed stays as the working tree has it.
func (r *Runner) newDependencies(ctx context.Context, variant Variant) []string {
	restored := map[git.File]bool{}
	for _, swap := range variant.Swaps {
		restored[swap.File] = !swap.SettingsOnly
	}
	isRestored := func(c git.Change) bool { return restored[git.File{Path: c.Path, Blob: c.Old}] }
	if !slices.ContainsFunc(r.Change, isRestored) {
		return nil
	}
	check := r.settings()
	var lists []string
	for _, c := range r.Change {
		if !deps.Decides(c.Path) || besideProject(c.Path) {
			continue
		}
		installed := deps.FetchedByBuild(c.Path) || deps.InstalledBy(c.Path, check.Setup+"\n"+check.Run)
		followsVariant := installed && isRestored(c)
		if !followsVariant && !r.keepsDependencies(ctx, c, variant.ExactDependencies) {
			lists = append(lists, c.Path)
		}
	}
	slices.Sort(lists)
	return slices.Compact(lists)
}

// besideProject reports whether a file is in another project's folder, and not in one of those that hold this project.
func besideProject(name string) bool { return git.IsAbove(name) && path.Base(path.Dir(name)) != ".." }

// keepsDependencies reports false for a side that cannot be read, since nothing can then be said of it.
func (r *Runner) keepsDependencies(ctx context.Context, c git.Change, exactly bool) bool {
	before, err := r.Repo.ReadBlobWithin(ctx, c.Old, maxDependencyList)
	if err != nil {
		return false
	}
	after, err := r.Repo.ReadWorkingWithin(git.File{Path: c.Path, Blob: c.New}, maxDependencyList)
	if err != nil || !deps.Keeps(c.Path, before, after) {
		return false
	}
	return !exactly || deps.Keeps(c.Path, after, before)
}
