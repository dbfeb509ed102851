package graph

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/sync/errgroup"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// Most commands need only the imports, which load several times faster without the symbols.
const (
	importsCache = "imports.gob"
	symbolsCache = "symbols.gob"
)

// Anything larger is generated or bundled.
const largestSource = 4 << 20

type entry struct {
	git.File
	outline.Outline
	TooLarge bool
}

type cache struct {
	Version int
	Entries []entry
}

// Source reports whether the built-in map is made from a file.
func Source(f git.File) bool {
	return outline.Mapped(f.Path) && !f.Blob.Link() && !f.Blob.Submodule() && !isData(f.Path)
}

// isData reports whether a file looks like source but is not built as part of the project.
func isData(name string) bool { return within(name, "node_modules") || within(name, "testdata") }

func within(name, folder string) bool {
	return strings.Contains(name, folder) && strings.Contains("/"+name, "/"+folder+"/")
}

// BuiltFrom lists the files that the map in a cache folder was last made from, and reports whether there is a map.
func BuiltFrom(dir string) (git.Tree, bool) {
	entries, found := load(filepath.Join(dir, importsCache))
	files := make(git.Tree, len(entries))
	for i, e := range entries {
		files[i] = e.File
	}
	return files, found
}

// load treats a damaged or outdated cache as none.
func load(name string) ([]entry, bool) {
	file, err := os.Open(name)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	var c cache
	if err := gob.NewDecoder(bufio.NewReader(file)).Decode(&c); err != nil || c.Version != outline.Version {
		return nil, false
	}
	return c.Entries, true
}

func save(name string, entries []entry) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(cache{outline.Version, entries}); err != nil {
		return err
	}
	return atomic.WriteFile(name, &data)
}

// outlines returns the outline of every source file, reading only those whose content the cache does not know.
func (b Builder) outlines(ctx context.Context) (entries []entry, read int, err error) {
	name := filepath.Join(b.Cache, importsCache)
	if b.Symbols {
		name = filepath.Join(b.Cache, symbolsCache)
	}
	known, cached := load(name)
	before := len(known)
	entries = make([]entry, 0, len(b.Files)) // never grows, so the readers below keep their places
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range b.Files {
		if !Source(file) {
			continue
		}
		for len(known) > 0 && known[0].Path < file.Path {
			known = known[1:]
		}
		if len(known) > 0 && known[0].File == file {
			entries = append(entries, known[0])
			continue
		}
		entries, read = append(entries, entry{File: file}), read+1
		e := &entries[len(entries)-1]
		group.Go(func() error {
			if groupCtx.Err() != nil {
				return groupCtx.Err()
			}
			return b.read(e)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	if !cached || read > 0 || len(entries) != before {
		err = save(name, entries)
	}
	if b.Symbols && err == nil {
		imports := slices.Clone(entries)
		for i := range imports {
			imports[i].dropSymbols()
		}
		err = save(filepath.Join(b.Cache, importsCache), imports)
	}
	return entries, read, err
}

func (b Builder) read(e *entry) error {
	source, err := b.Read(e.File, largestSource)
	if e.TooLarge = errors.Is(err, git.ErrTooLarge); e.TooLarge {
		return nil
	}
	if e.Outline = outline.Read(e.Path, source, b.Symbols); !b.Symbols {
		e.dropSymbols()
	}
	return err
}

// dropSymbols spares Java's, by which its imports are resolved.
func (e *entry) dropSymbols() {
	if layout.Language(e.Path) != "Java" {
		e.Symbols = nil
	}
}
