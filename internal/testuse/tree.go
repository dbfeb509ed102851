package testuse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
)

const (
	// largestRead leaves out what is generated or bundled.
	largestRead = 4 << 20
	// mostKept bounds the text that is held in memory between searches.
	mostKept = 64 << 20
	// filesPerTask is how many files one goroutine searches.
	filesPerTask = 256
)

// contents reads the files of both trees, which have most of them in common.
type contents struct {
	repo    *git.Repo
	working git.Tree

	mutex     sync.Mutex
	kept      map[git.Blob]string
	keptBytes int
}

func (c *contents) read(ctx context.Context, file git.File) (string, error) {
	if file.Blob == "" || file.Blob.Link() || file.Blob.Submodule() {
		return "", nil
	}
	c.mutex.Lock()
	content, found := c.kept[file.Blob]
	c.mutex.Unlock()
	if found {
		return content, nil
	}

	data, err := c.load(ctx, file)
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		return "", fmt.Errorf("reading %s: %w", file.Path, err)
	}
	content = string(data)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.keptBytes < mostKept {
		c.kept[file.Blob] = content
		c.keptBytes += len(content)
	}
	return content, nil
}

// load prefers the working tree, which is faster than git's objects.
func (c *contents) load(ctx context.Context, file git.File) ([]byte, error) {
	present := git.File{Path: file.Path, Blob: c.working.Get(file.Path)}
	if present == file {
		data, err := c.repo.ReadWorkingWithin(file, largestRead)
		if !errors.Is(err, fs.ErrNotExist) { // a sparse checkout leaves files out
			return data, err
		}
	}
	data, err := c.repo.ReadBlobWithin(ctx, file.Blob, largestRead)
	if err == nil || ctx.Err() != nil || c.repo.Has(ctx, file.Blob) {
		return data, err
	}
	// A shallow or partial clone lacks this version, so the present one is all that can be seen.
	data, err = c.repo.ReadWorkingWithin(present, largestRead)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// tree is the project at the base, or as it is now.
type tree struct {
	policy   planning.Policy
	files    git.Tree
	contents *contents
	// loads remembers, by folder, what the runners' settings there load.
	loads map[string][]load
	// users remembers the answers of usersOf.
	users map[string][]string
}

func newTree(policy planning.Policy, files git.Tree, contents *contents) *tree {
	return &tree{policy: policy, files: files, contents: contents, loads: map[string][]load{}, users: map[string][]string{}}
}

func (t *tree) has(name string) bool { return t.files.Get(name) != "" }

// read returns a file's text, which is empty if there is no such file.
func (t *tree) read(ctx context.Context, name string) (string, error) {
	return t.contents.read(ctx, git.File{Path: name, Blob: t.files.Get(name)})
}

// startingWith lists the files whose paths have a prefix.
func (t *tree) startingWith(prefix string) git.Tree {
	start, _ := slices.BinarySearchFunc(t.files, prefix, func(f git.File, name string) int { return strings.Compare(f.Path, name) })
	end := start
	for end < len(t.files) && strings.HasPrefix(t.files[end].Path, prefix) {
		end++
	}
	return t.files[start:end]
}

// below lists the files at any depth of a folder.
func (t *tree) below(dir string) git.Tree {
	if dir == "." {
		return t.files
	}
	return t.startingWith(dir + "/")
}

// nearest returns the closest folder above a file that holds one of the markers, or else the root.
func (t *tree) nearest(name string, markers ...string) string {
	for dir := range foldersAbove(name) {
		if slices.ContainsFunc(markers, func(marker string) bool { return t.has(path.Join(dir, marker)) }) {
			return dir
		}
	}
	return "."
}

// search is a question about the text of many files. Its functions are called from several goroutines at once.
type search struct {
	among   git.Tree
	wanted  func(name string) bool
	matches func(name, content string) bool
}

// find lists the files that match, in the tree's order.
func (t *tree) find(ctx context.Context, s search) ([]string, error) {
	chunks := slices.Collect(slices.Chunk(s.among, filesPerTask))
	found := make([][]string, len(chunks))
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(runtime.GOMAXPROCS(0))
	for i, chunk := range chunks {
		tasks.Go(func() error {
			for _, file := range chunk {
				if !s.wanted(file.Path) {
					continue
				}
				content, err := t.contents.read(ctx, file)
				if err != nil {
					return err
				}
				if s.matches(file.Path, content) {
					found[i] = append(found[i], file.Path)
				}
			}
			return ctx.Err()
		})
	}
	if err := tasks.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

// foldersAbove yields a file's folder and each above it, the project's root last.
func foldersAbove(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(name); yield(dir) && dir != "."; {
			dir = path.Dir(dir)
		}
	}
}

// relativeTo returns the path of a file from a folder above it.
func relativeTo(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func stemOf(name string) string { return withoutExtension(path.Base(name)) }

// endsWithPath reports whether the last parts of a path are the given ones.
func endsWithPath(name, ending string) bool {
	return name == ending || strings.HasSuffix(name, "/"+ending)
}

func inFolder(name string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return slices.Contains(folders, folder) })
}
