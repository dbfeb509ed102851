package git

import (
	"context"
	"slices"
	"strings"
)

// IsAbove reports whether a path leads out of the project, to another part of its repository.
func IsAbove(name string) bool { return strings.HasPrefix(name, "../") }

// ScanAbove reads the part of the working tree that lies outside the project. Its paths start with "../".
// It reads only the untracked files that wanted accepts, since a repository may hold anything beside a project.
func (r *Repo) ScanAbove(ctx context.Context, wanted func(name string) bool) (Tree, error) {
	if r.whole == nil {
		return nil, nil
	}
	worktree, err := r.whole.scan(ctx, wanted, []string{strings.TrimSuffix(r.Prefix, "/")})
	return r.seenFromProject(worktree.Files), err
}

// TreeAbove is ScanAbove for a commit.
func (r *Repo) TreeAbove(ctx context.Context, commit string) (Tree, error) {
	if r.whole == nil {
		return nil, nil
	}
	if known := r.whole.headContent; known.commit == commit {
		return r.seenFromProject(known.files), nil
	}
	tree, err := r.whole.TreeAt(ctx, commit)
	return r.seenFromProject(tree), err
}

// seenFromProject takes files named from the root, and gives those outside the project by their shortest way from it.
func (r *Repo) seenFromProject(files Tree) Tree {
	above := make(Tree, 0, len(files))
	for _, file := range files {
		if strings.HasPrefix(file.Path, r.Prefix) {
			continue
		}
		shared := 0
		for i := 0; i < len(r.Prefix) && i < len(file.Path) && r.Prefix[i] == file.Path[i]; i++ {
			if r.Prefix[i] == '/' {
				shared = i + 1
			}
		}
		up := strings.Repeat("../", strings.Count(r.Prefix[shared:], "/"))
		above = append(above, File{Path: up + file.Path[shared:], Blob: file.Blob})
	}
	slices.SortFunc(above, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return above
}
