package graph

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/zl/zl/internal/codemap/outline"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// maxSourceSize leaves out what is generated or bundled.
const maxSourceSize = 4 << 20

// Builder makes the built-in map.
type Builder struct {
	Files git.Tree
	// Deleted puts files back on the map, so that what still imports them is found.
	Deleted []git.File
	// Read returns a file's content, or git.ErrTooLarge. It is called from several goroutines at once.
	Read func(file git.File, limit int64) ([]byte, error)
	// Cache is a folder that keeps outlines between builds.
	Cache string
	// Symbols puts each file's declarations on the map too.
	Symbols bool
}

// Build returns the map, and the number of files that had to be read. Imports are resolved afresh every time, because
// what one leads to depends on other files.
func (b Builder) Build(ctx context.Context) (g *Graph, read int, err error) {
	entries, read, err := b.updateCache(ctx)
	if err != nil {
		return nil, 0, err
	}
	for _, file := range b.Deleted {
		if !Source(file) {
			continue
		}
		e := entry{File: file}
		_ = b.readOutline(&e) // if this clone lacks the old content, the name alone still resolves imports
		entries = append(entries, e)
	}
	return b.link(entries), read, nil
}

// Stored returns the map of the outlines in the cache as they are, or nil if there are none.
func (b Builder) Stored() *Graph {
	entries, found := loadCache(b.Cache, importsCache)
	if !found {
		return nil
	}
	if b.Symbols {
		withSymbols, _ := loadCache(b.Cache, symbolsCache) // no build may have asked for them yet
		byPath := func(e entry, name string) int { return strings.Compare(e.Path, name) }
		for i := range entries {
			if at, found := slices.BinarySearchFunc(withSymbols, entries[i].Path, byPath); found {
				entries[i].Symbols = withSymbols[at].Symbols
			}
		}
	}
	return b.link(entries)
}

// updateCache returns the outline of every source file, and how many of them were not in the cache.
func (b Builder) updateCache(ctx context.Context) (entries []entry, read int, err error) {
	name := importsCache
	if b.Symbols {
		name = symbolsCache
	}
	known, cached := loadCache(b.Cache, name)
	entries, read, err = b.outlines(ctx, known)
	if err != nil {
		return nil, 0, err
	}
	if !cached || read > 0 || len(entries) != len(known) {
		if err := saveCache(b.Cache, name, entries); err != nil {
			return nil, 0, err
		}
	}
	// The imports' cache says what the map was last made from, so a build with symbols keeps it current too.
	if b.Symbols {
		if err := saveCache(b.Cache, importsCache, withoutSymbols(entries)); err != nil {
			return nil, 0, err
		}
	}
	return entries, read, nil
}

func withoutSymbols(entries []entry) []entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].dropSymbols()
	}
	return entries
}

// outlines returns the outline of every source file, and reads only those whose content is not among the known.
func (b Builder) outlines(ctx context.Context, known []entry) (entries []entry, read int, err error) {
	entries = make([]entry, 0, len(b.Files)) // never grows, so the readers below keep their places
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range b.Files {
		if !Source(file) {
			continue
		}
		for len(known) > 0 && known[0].Path < file.Path { // both lists are sorted
			known = known[1:]
		}
		if len(known) > 0 && known[0].File == file {
			entries = append(entries, known[0])
			continue
		}
		read++
		entries = append(entries, entry{File: file})
		e := &entries[len(entries)-1]
		readers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return b.readOutline(e)
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, 0, err
	}
	return entries, read, nil
}

func (b Builder) readOutline(e *entry) error {
	source, err := b.Read(e.File, maxSourceSize)
	if errors.Is(err, git.ErrTooLarge) {
		e.TooLarge = true
		return nil
	}
	if err != nil {
		return err
	}
	e.Outline = outline.Read(e.Path, source, b.Symbols)
	if !b.Symbols {
		e.dropSymbols()
	}
	return nil
}

// link puts the entries on a map, and resolves their imports language by language.
func (b Builder) link(entries []entry) *Graph {
	l := newLinker(b.Files.With(b.Deleted), b.Read, len(entries))
	byLanguage := map[string][]*entry{}
	for i := range entries {
		e := &entries[i]
		language := layout.Language(e.Path)
		byLanguage[language] = append(byLanguage[language], e)
		if e.TooLarge {
			l.LeftOut[language+" (over 4 MiB)"]++
		}
		file := l.file(e.Path)
		l.Nodes[file].HasTests = e.HasTests
		if b.Symbols {
			l.addSymbols(file, e)
		}
	}
	for _, file := range b.Files {
		if reason := LeftOut(file.Path); reason != "" {
			l.LeftOut[reason]++
		}
	}
	linkGo(l, byLanguage["Go"])
	linkScripts(l, slices.Concat(byLanguage["TypeScript"], byLanguage["JavaScript"], byLanguage["Vue"], byLanguage["Svelte"]))
	linkPython(l, byLanguage["Python"])
	linkJava(l, byLanguage["Java"])
	linkRust(l, byLanguage["Rust"])
	return &l.Graph
}
