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
	r.watch = &watch{}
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
	*w = watch{}
}

func (r *Repo) scanWatched(ctx context.Context, exclude []string) (Worktree, error) {
	w := r.watch
	if w.events != nil && slices.Equal(w.exclude, exclude) && r.nothingChanged(ctx) {
		return w.scanned, nil
	}
	// The watch starts first, so that no edit falls between the two.
	w.reset()
	w.exclude = exclude
	watching := r.startWatch(ctx)
	worktree, err := r.scan(ctx, anyFile, exclude)
	w.scanned = worktree
	if err != nil || !watching || !r.watchFoldersOf(worktree.Files) {
		w.reset()
	}
	return worktree, err
}

// startWatch watches every folder that git does not ignore, level by level. It reports whether it could.
func (r *Repo) startWatch(ctx context.Context) bool {
	w := r.watch
	var err error
	w.index, err = os.Stat(r.indexFile())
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
			inner, err := r.watchFolder(folder)
			if err != nil {
				return false
			}
			below = append(below, inner...)
		}
		level = r.notIgnored(ctx, below)
		for i := range level {
			level[i] += "/"
		}
	}
	return true
}

// watchFolder returns the folders inside the one that it watches.
func (r *Repo) watchFolder(folder string) ([]string, error) {
	inner, err := r.watch.events.add(r.abs(folder), folder)
	r.watch.folders[folder] = true
	return slices.DeleteFunc(inner, r.watch.passesOver), err
}

func (w *watch) passesOver(name string) bool { return name == ".git" || slices.Contains(w.exclude, name) }

// watchFoldersOf adds the ignored folders in which files are tracked all the same. It reports false for a tree with
// a submodule, whose commit can change without a trace in the tree.
func (r *Repo) watchFoldersOf(files Tree) bool {
	for _, file := range files {
		if file.Blob.Submodule() {
			return false
		}
		for folder, _ := path.Split(file.Path); !r.watch.folders[folder]; folder, _ = path.Split(strings.TrimSuffix(folder, "/")) {
			if _, err := r.watchFolder(folder); err != nil {
				return false
			}
		}
	}
	return true
}

// nothingChanged reports whether all that has happened since the scan happened to ignored files.
func (r *Repo) nothingChanged(ctx context.Context) bool {
	w := r.watch
	index, err := os.Stat(r.indexFile())
	if err != nil || !os.SameFile(index, w.index) || !index.ModTime().Equal(w.index.ModTime()) {
		return false
	}
	names, complete := w.events.take()
	names = slices.DeleteFunc(names, w.passesOver)
	counts := func(name string) bool {
		isRules := path.Base(name) == ".gitignore" || path.Base(name) == ".gitattributes"
		return isRules || w.scanned.Files.Get(name) != "" || w.folders[name+"/"]
	}
	return complete && !slices.ContainsFunc(names, counts) && len(r.notIgnored(ctx, names)) == 0
}

// notIgnored keeps the names that no ignore rule covers, which is all of them if git fails.
func (r *Repo) notIgnored(ctx context.Context, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	// Without the ./ a name that starts with a colon would be read as a pattern.
	ask := command{dir: r.Dir, stdin: "./" + strings.Join(names, "\x00./") + "\x00"}
	out, _ := ask.run(ctx, "check-ignore", "--no-index", "-z", "--stdin") // exits 1 if none is ignored
	ignored := map[string]bool{}
	for _, name := range records(out) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return ignored[name] })
}
