package hooks

import (
	"context"
	"path/filepath"

	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
)

// projectsOver returns the projects whose limits hold for a call's act in a folder: the folder's own, the one around
// its submodule, and the one that the agent has come from into a linked worktree.
func projectsOver(ctx context.Context, folder string, call runtimepacks.Call, host project.Host) []*planning.Store {
	var stores []*planning.Store
	own := governedStore(folder)
	if own != nil {
		stores = append(stores, own)
	}
	checkout := git.CheckoutAt(folder)
	if checkout.IsSubmodule() {
		return append(stores, projectsOver(ctx, filepath.Dir(checkout.Top), call, host)...)
	}
	if !checkout.IsLinked() {
		return stores
	}
	knows := func(store *planning.Store) bool {
		return store != nil && consent.Knows(project.New(store, git.Peek(ctx, store.Root()), host), call.Session)
	}
	inside, _ := filepath.Rel(checkout.Top, folder) // the checkout was found from the folder
	for _, top := range checkout.Others() {
		other := governedStore(nearestExistingFolder(filepath.Join(top, inside)))
		// A subagent may have a session of its own, which no prompt has opened. Its worktree then lies in the project.
		relative, err := filepath.Rel(top, checkout.Top)
		isNested := err == nil && filepath.IsLocal(relative)
		if other != nil && (knows(other) || isNested && !knows(own)) {
			stores = append(stores, other)
		}
	}
	return stores
}
