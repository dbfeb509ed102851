package replayfolder

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

// maxIgnored is the size up to which an ignored file or folder that is not known to hold dependencies is copied.
// Larger ones are data sets and build output.
const maxIgnored = 64 << 20

// contents is the part of one of the user's folders that belongs in the copy.
type contents struct {
	// name is relative to the repository's root, and ends in a slash unless it is empty.
	name string
	// source is the folder's path. It lies outside the tree where a link leads to dependencies.
	source string
	// installed says that the folder holds dependencies.
	installed bool
	files     []entry
	folders   map[string]*contents
}

func (c *contents) child(name string) *contents {
	return &contents{name: c.name + name + "/", source: filepath.Join(c.source, name), installed: c.installed}
}

func (c *contents) add(name string, child *contents) {
	if c.folders == nil {
		c.folders = map[string]*contents{}
	}
	c.folders[name] = child
}

// read passes over a folder that cannot be read, which the tests could not read either.
func (c *contents) read() []entry {
	entries, _ := readEntries(c.source)
	return entries
}

// surveyListed fills in a folder. listed holds the sorted names of the files below it that git would commit.
func (f *Folder) surveyListed(ctx context.Context, dir *contents, listed []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries := dir.read()
	dir.files = entries[:0]
	for _, e := range entries {
		if e.name == ".git" {
			continue
		}
		at := sort.Search(len(listed), func(i int) bool { return listed[i][len(dir.name):] >= e.name })
		isListed := at < len(listed) && listed[at][len(dir.name):] == e.name
		var err error
		switch {
		case isListed && e.mode.IsDir():
			err = f.surveyNested(ctx, dir, e.name)
		case isListed:
			dir.files = append(dir.files, e)
		case e.mode.IsDir() && len(namesBelow(listed, dir.name+e.name+"/")) > 0:
			child := dir.child(e.name)
			dir.add(e.name, child)
			err = f.surveyListed(ctx, child, namesBelow(listed, child.name))
		default:
			room := int64(maxIgnored)
			f.surveyIgnored(dir, e, &room)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// namesBelow returns the part of a sorted list that starts with prefix.
func namesBelow(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	sorted = sorted[start:]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return !strings.HasPrefix(sorted[i], prefix) })]
}

// surveyNested adds a repository inside this one.
func (f *Folder) surveyNested(ctx context.Context, parent *contents, name string) error {
	dir := parent.child(name)
	parent.add(name, dir)
	if !hasEntry(dir.read(), ".git") {
		return nil // it is not checked out
	}
	nested, err := git.Open(ctx, dir.source)
	if err != nil {
		return err
	}
	if err := f.addRepository(ctx, nested, dir.name); err != nil {
		return err
	}
	listed, err := nested.Listing(ctx)
	if err != nil {
		return err
	}
	for i := range listed {
		listed[i] = dir.name + listed[i]
	}
	return f.surveyListed(ctx, dir, listed)
}

// surveyIgnored adds what git does not list, if its size fits into room.
func (f *Folder) surveyIgnored(parent *contents, e entry, room *int64) {
	name := parent.name + e.name
	known := toolchain.Known()
	namedAsDependencies := slices.Contains(known.DependencyFolders, e.name)
	if namedAsDependencies && e.mode&fs.ModeSymlink != 0 && f.surveyLinkedDependencies(parent, e.name) {
		return
	}
	if !e.mode.IsDir() {
		if layout.Artefact(name) || toolchain.DescribesBuild(name) || slices.Contains(f.Rebuilt, name) {
			return
		}
		*room -= e.size
		if *room >= 0 {
			parent.files = append(parent.files, e)
		}
		return
	}

	dir := parent.child(e.name)
	if f.leavesOut(dir) {
		return
	}
	entries := dir.read()
	// Some projects commit a part of such a folder.
	amongDependencies := slices.Contains(known.DependencyFolders, path.Base(parent.name)) && !layout.Artefact(dir.name+"*")
	marked := slices.ContainsFunc(known.DependencyMarkers, func(marker string) bool { return hasEntry(entries, marker) })
	if namedAsDependencies || amongDependencies || marked {
		surveyDependencies(parent, e.name, dir, entries)
		return
	}
	// With the new code in place in compiled form, a replay of the old code would test the new.
	if slices.Contains(known.BuildFolders, e.name) || hasEntry(entries, ".git") {
		return
	}
	for _, inner := range entries {
		f.surveyIgnored(dir, inner, room)
		if *room < 0 {
			return
		}
	}
	if len(entries) == 0 || len(dir.files)+len(dir.folders) > 0 {
		parent.add(e.name, dir)
	}
}

// leavesOut reports whether an ignored folder is built anew, or is one that zl and its providers keep on this machine.
func (f *Folder) leavesOut(dir *contents) bool {
	name := strings.TrimSuffix(dir.name, "/")
	inProject := strings.TrimPrefix(name, f.repo.Prefix)
	isProviders := inProject != planning.Dir && slices.Contains(layout.NotContent(), inProject)
	return isProviders || inProject == planning.LocalDir || dir.source == f.home || slices.Contains(f.Rebuilt, name)
}

// surveyLinkedDependencies adds the dependencies that a link leads to outside the tree, so that no test writes to them.
func (f *Folder) surveyLinkedDependencies(parent *contents, name string) bool {
	dir := parent.child(name)
	resolved, err := filepath.EvalSymlinks(dir.source)
	if err != nil || f.Redirect(resolved) != resolved {
		return false
	}
	dir.source = resolved
	entries := dir.read()
	if len(entries) == 0 {
		return false
	}
	surveyDependencies(parent, name, dir, entries)
	return true
}

func surveyDependencies(parent *contents, name string, dir *contents, entries []entry) {
	if slices.Contains(toolchain.Known().DependencyCaches, name) {
		return
	}
	parent.add(name, dir)
	dir.installed = true
	dir.files = entries[:0]
	for _, e := range entries {
		switch {
		case e.mode.IsDir():
			child := dir.child(e.name)
			surveyDependencies(dir, e.name, child, child.read())
		case e.name != ".git" && !toolchain.DescribesBuild(e.name): // a .git file would lead git to the user's repository
			dir.files = append(dir.files, e)
		}
	}
}
