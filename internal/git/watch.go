package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// watchedIndexSize is the size of the index, that of about 2,000 files, below which a scan costs less than a watch.
const watchedIndexSize = 200 << 10

// watch lets a scan stand for as long as the system reports no change to the working tree.
type watch struct {
	repo *Repo
	// events is nil while nothing is watched.
	events *folderEvents
	// folders holds the names of the watched folders. Each ends in a slash, but for the project's own, which is empty.
	folders map[string]bool
	exclude []string
	index   os.FileInfo
	scanned Worktree
}

// Watch makes Scan repeat its last answer while nothing changes, until stop is called. It is for a caller that scans
// a tree several times, from one goroutine. Where the system cannot vouch for a tree, each Scan reads it as usual.
func (r *Repo) Watch() (stop func()) {
	index, err := os.Stat(r.indexFile())
	if err != nil || index.Size() < watchedIndexSize || r.watch != nil {
		return func() {}
	}
	r.watch = &watch{repo: r}
	return func() {
		r.watch.reset()
		r.watch = nil
	}
}

func (r *Repo) indexFile() string { return filepath.Join(r.gitDir, "index") }

func (w *watch) reset() {
	if w.events != nil {
		w.events.close()
	}
	*w = watch{repo: w.repo}
}

func (w *watch) scan(ctx context.Context, exclude []string) (Worktree, error) {
	if w.events != nil && slices.Equal(w.exclude, exclude) && w.nothingChanged(ctx) {
		return w.scanned, nil
	}
	// The watch starts first, so that no edit falls between the two.
	w.reset()
	w.exclude = exclude
	watching := w.start(ctx)
	worktree, err := w.repo.scan(ctx, anyFile, exclude)
	w.scanned = worktree
	if err != nil || !watching || !w.addFoldersOf(worktree.Files) {
		w.reset()
	}
	return worktree, err
}

// start watches every folder that git does not ignore, level by level. It reports whether it could.
func (w *watch) start(ctx context.Context) bool {
	var err error
	w.index, err = os.Stat(w.repo.indexFile())
	if err != nil {
		return false
	}
	w.events, err = newFolderEvents()
	if err != nil {
		return false
	}
	w.folders = map[string]bool{}
	for level := []string{""}; len(level) > 0; {
		var below []string
		for _, folder := range level {
			inner, err := w.addFolder(folder)
			if err != nil {
				return false
			}
			below = append(below, inner...)
		}
		level = w.repo.Ignores().uncovered(ctx, below)
		for i := range level {
			level[i] += "/"
		}
	}
	return true
}

// addFolder returns the folders inside the one that it watches.
func (w *watch) addFolder(folder string) ([]string, error) {
	inner, err := w.events.add(w.repo.abs(folder), folder)
	w.folders[folder] = true
	return slices.DeleteFunc(inner, w.passesOver), err
}

func (w *watch) passesOver(name string) bool {
	return name == ".git" || slices.Contains(w.exclude, name)
}

// addFoldersOf adds the ignored folders in which files are tracked all the same. It reports false for a tree with
// a submodule, whose commit can change without a trace in the tree.
func (w *watch) addFoldersOf(files Tree) bool {
	for _, file := range files {
		if file.Blob.Submodule() {
			return false
		}
		for folder, _ := path.Split(file.Path); !w.folders[folder]; folder, _ = path.Split(strings.TrimSuffix(folder, "/")) {
			if _, err := w.addFolder(folder); err != nil {
				return false
			}
		}
	}
	return true
}

// nothingChanged reports whether all that has happened since the scan happened to ignored files.
func (w *watch) nothingChanged(ctx context.Context) bool {
	index, err := os.Stat(w.repo.indexFile())
	if err != nil || !os.SameFile(index, w.index) || !index.ModTime().Equal(w.index.ModTime()) {
		return false
	}
	names, complete := w.events.take()
	names = slices.DeleteFunc(names, w.passesOver)
	counts := func(name string) bool {
		isRules := path.Base(name) == ".gitignore" || path.Base(name) == ".gitattributes"
		return isRules || w.scanned.Files.Get(name) != "" || w.folders[name+"/"]
	}
	return complete && !slices.ContainsFunc(names, counts) && len(w.repo.Ignores().uncovered(ctx, names)) == 0
}
