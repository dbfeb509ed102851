package git

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// LacksContentOf reports whether a partial clone has yet to fetch some of what the commits hold and HEAD does not.
func (h History) LacksContentOf(ctx context.Context, commits ...string) bool {
	promised, _ := fs.Glob(os.DirFS(h.repo.commonDir), "objects/pack/*.promisor") // the pattern is valid
	if len(promised) == 0 {
		return false
	}
	missing, err := h.missingObjects(ctx, commits...)
	if err != nil {
		return true
	}
	// A sparse checkout lacks files that nothing has changed.
	unneeded, _ := h.missingObjects(ctx, "HEAD")
	return slices.ContainsFunc(missing, func(id string) bool {
		_, isUnneeded := slices.BinarySearch(unneeded, id)
		return !isUnneeded
	})
}

// missingObjects returns sorted ids.
func (h History) missingObjects(ctx context.Context, commits ...string) ([]string, error) {
	out, err := h.repo.run(ctx, append([]string{"rev-list", "--quiet", "--objects", "--missing=print", "--no-walk"}, commits...)...)
	ids := strings.Fields(out)
	slices.Sort(ids)
	return ids, err
}
