package git

import (
	"context"
	"strconv"
	"strings"
)

// Versions lists what a file held after each of the last commits that changed it, newest first.
// The commits are those that tip has and the others lack. A history that cannot be read has none.
func (h History) Versions(ctx context.Context, name string, limit int, tip string, without ...string) (versions []Blob) {
	args := append([]string{"rev-list", "-n", strconv.Itoa(limit), tip, "--not"}, without...)
	out, _ := h.repo.run(ctx, append(args, "--", ":(literal)"+name)...)
	for commit := range strings.FieldsSeq(out) {
		if tree, _ := h.repo.TreeAt(ctx, commit, ":(literal)"+name); tree.Get(name) != "" {
			versions = append(versions, tree.Get(name))
		}
	}
	return versions
}
