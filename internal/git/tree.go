package git

import (
	"context"
	"slices"
	"strings"
)

// Blob is one version of a file: its object id, after "<mode>:" unless it is a
// plain file. The empty Blob means that there is no file.
type Blob string

const (
	modePlain      = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
	modeFolder     = "40000"
)

func newBlob(mode, id string) Blob {
	if mode == modePlain {
		return Blob(id)
	}
	return Blob(mode + ":" + id)
}

func (b Blob) split() (mode, id string) {
	if len(b) > len(modePlain) && b[len(modePlain)] == ':' {
		return string(b[:len(modePlain)]), string(b[len(modePlain)+1:])
	}
	return modePlain, string(b)
}

// hasContent is false for no file, and for a submodule.
func (b Blob) hasContent() bool { return b != "" && !b.Submodule() }

// Executable reports whether the file has its execute bit set.
func (b Blob) Executable() bool { return strings.HasPrefix(string(b), modeExecutable+":") }

// Link reports whether the file is a symbolic link.
func (b Blob) Link() bool { return strings.HasPrefix(string(b), modeLink+":") }

// Submodule reports whether the entry stands for another repository.
func (b Blob) Submodule() bool { return strings.HasPrefix(string(b), modeSubmodule+":") }

// File is a path with its content.
type File struct {
	Path string `json:"path"`
	Blob Blob   `json:"blob"`
}

// Change is a path with its content before and after.
type Change struct {
	Path string `json:"path"`
	Old  Blob   `json:"old"`
	New  Blob   `json:"new"`
}

// Tree is a list of files in git's order.
type Tree []File

// TreeAt lists the project's files at a commit. The empty commit has none.
func (r *Repo) TreeAt(ctx context.Context, commit string, paths ...string) (Tree, error) {
	if commit == "" {
		return nil, nil
	}
	return r.listTree(ctx, append([]string{"-r", "--end-of-options", commit}, paths...)...)
}

// headContent is an answer to ContentAt that Scan found on its way.
type headContent struct {
	commit  string
	exclude []string
	files   Tree
}

// ContentAt is TreeAt less the named top-level folders.
func (r *Repo) ContentAt(ctx context.Context, commit string, exclude ...string) (Tree, error) {
	if known := r.headContent; known.commit == commit && slices.Equal(known.exclude, exclude) {
		return known.files, nil
	}
	kept := func(f File) bool {
		first, _, _ := strings.Cut(f.Path, "/")
		return !slices.Contains(exclude, first)
	}
	var wanted []string
	if r.crowded && commit != "" { // ls-tree cannot leave a folder out, so the others are named
		const longestCommand = 500
		top, err := r.listTree(ctx, "--end-of-options", commit)
		top = top.Filter(kept)
		if err != nil || len(top) == 0 {
			return nil, err
		}
		for i := 0; i < len(top) && len(top) <= longestCommand; i++ {
			wanted = append(wanted, ":(literal)"+top[i].Path)
		}
	}
	tree, err := r.TreeAt(ctx, commit, wanted...)
	return slices.DeleteFunc(tree, func(f File) bool { return !kept(f) }), err
}

func (r *Repo) listTree(ctx context.Context, args ...string) (Tree, error) {
	out, err := r.run(ctx, append([]string{"ls-tree", "-z"}, args...)...)
	if err != nil {
		return nil, err
	}
	lines := records(out)
	tree := make(Tree, 0, len(lines))
	for _, line := range lines {
		info, path, _ := strings.Cut(line, "\t")
		tree = append(tree, File{path, newBlob(info[:len(modePlain)], info[strings.LastIndexByte(info, ' ')+1:])})
	}
	return tree, nil
}

// Get returns the content at path.
func (t Tree) Get(path string) Blob {
	if i, found := slices.BinarySearchFunc(t, path, func(f File, p string) int { return strings.Compare(f.Path, p) }); found {
		return t[i].Blob
	}
	return ""
}

// Filter returns the files that keep accepts. The result may share its memory with t.
func (t Tree) Filter(keep func(File) bool) Tree {
	drop := func(f File) bool { return !keep(f) }
	first := slices.IndexFunc(t, drop)
	if first < 0 {
		return slices.Clip(t)
	}
	kept := slices.Clone(t)
	return kept[:first+len(slices.DeleteFunc(kept[first:], drop))]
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
	files = slices.Clone(files)
	slices.Reverse(files)
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
	merged := make(Tree, 0, len(t)+len(files))
	for _, f := range files {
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

// Diff lists what differs between two trees, by path.
func Diff(before, after Tree) []Change {
	var changes []Change
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0].Path == after[0].Path:
			if before[0].Blob != after[0].Blob {
				changes = append(changes, Change{before[0].Path, before[0].Blob, after[0].Blob})
			}
			before, after = before[1:], after[1:]
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			changes = append(changes, Change{Path: before[0].Path, Old: before[0].Blob})
			before = before[1:]
		default:
			changes = append(changes, Change{Path: after[0].Path, New: after[0].Blob})
			after = after[1:]
		}
	}
	return changes
}

// Before returns the changed files as they were.
func Before(changes []Change) []File {
	files := make([]File, len(changes))
	for i, c := range changes {
		files[i] = File{c.Path, c.Old}
	}
	return files
}

// After returns the changed files as they became.
func After(changes []Change) []File {
	files := make([]File, len(changes))
	for i, c := range changes {
		files[i] = File{c.Path, c.New}
	}
	return files
}

// Verb says what happened to the file: added, deleted or changed.
func (c Change) Verb() string {
	switch {
	case c.Old == "":
		return "added"
	case c.New == "":
		return "deleted"
	}
	return "changed"
}
