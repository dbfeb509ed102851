package git

import (
	"slices"
	"strings"
)

// File is a path with its content.
type File struct {
	Path string `json:"path"`
	Blob Blob   `json:"blob"`
}

// Tree is a list of files in git's order.
type Tree []File

// Get returns the content at path.
func (t Tree) Get(path string) Blob {
	i, found := slices.BinarySearchFunc(t, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return ""
	}
	return t[i].Blob
}

// Filter returns the files that keep accepts. The result may share its memory with t.
func (t Tree) Filter(keep func(File) bool) Tree {
	drop := func(f File) bool { return !keep(f) }
	firstDropped := slices.IndexFunc(t, drop)
	if firstDropped < 0 {
		return slices.Clip(t)
	}
	kept := slices.Clone(t)
	rest := slices.DeleteFunc(kept[firstDropped:], drop)
	return kept[:firstDropped+len(rest)]
}

// Paths lists the files' paths.
func (t Tree) Paths() []string {
	paths := make([]string, len(t))
	for i, f := range t {
		paths[i] = f.Path
	}
	return paths
}

// With returns the tree with files put in; an empty Blob takes a path out.
// Where a path is given twice, the later one wins.
func (t Tree) With(files []File) Tree {
	if len(files) == 0 {
		return t
	}
	merged := make(Tree, 0, len(t)+len(files))
	for _, f := range lastOfEachPath(files) {
		for len(t) > 0 && t[0].Path <= f.Path {
			if t[0].Path != f.Path {
				merged = append(merged, t[0])
			}
			t = t[1:]
		}
		if f.Blob != "" {
			merged = append(merged, f)
		}
	}
	return append(merged, t...)
}

// lastOfEachPath sorts files by path, and keeps the last of those that share one.
func lastOfEachPath(files []File) []File {
	files = slices.Clone(files)
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
}
