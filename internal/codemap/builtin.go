package codemap

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// cacheDir keeps the outlines of the source files between commands.
const cacheDir = planning.LocalDir + "/codemap"

// scope says what a built-in map is to show.
type scope struct {
	files git.Tree
	// change puts the files that it deleted back on the map.
	change  []git.Change
	symbols bool
}

// BuildMap makes the built-in map, exports it, and says how many files it had to read.
func BuildMap(ctx context.Context, p *project.Project) (g *graph.Graph, read int, err error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, 0, err
	}
	if err := p.Store.Prepare(); err != nil {
		return nil, 0, err
	}
	g, read, err = updateBuiltin(ctx, p, scope{files: worktree.Files, symbols: true})
	if err != nil {
		return nil, 0, err
	}
	// The cache, not the record, says which files the built-in map was made from.
	if err := storeMap(ctx, p, g.Export, nil); err != nil {
		return nil, 0, err
	}
	return g, read, nil
}

// updateBuiltin brings the built-in map up to date, and says how many files that read.
func updateBuiltin(ctx context.Context, p *project.Project, of scope) (g *graph.Graph, read int, err error) {
	cache, err := cacheFolder(p)
	if err != nil {
		return nil, 0, err
	}
	builder := graph.Builder{
		Files:   of.files,
		Read:    sourceReader(ctx, p),
		Cache:   cache,
		Symbols: of.symbols,
	}
	for _, c := range of.change {
		if c.New == "" {
			builder.Deleted = append(builder.Deleted, git.File{Path: c.Path, Blob: c.Old})
		}
	}
	return builder.Build(ctx)
}

// sourceReader reads from the working tree, and from git what is deleted or outside a sparse checkout.
func sourceReader(ctx context.Context, p *project.Project) func(git.File, int64) ([]byte, error) {
	var objects sync.Mutex // the builder reads several files at once, and git's objects allow one reader
	return func(file git.File, limit int64) ([]byte, error) {
		data, err := p.Repo.ReadWithin(file.Path, limit)
		if !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
		objects.Lock()
		defer objects.Unlock()
		data, err = p.Repo.ReadBlobWithin(ctx, file.Blob, limit)
		if errors.Is(err, git.ErrTooLarge) {
			return nil, err
		}
		return data, nil // a partial clone may lack the blob, and the name alone still resolves imports
	}
}

// storedBuiltin links the outlines in the cache as they are. It returns nil if there are none.
func storedBuiltin(ctx context.Context, p *project.Project, symbols bool) (*graph.Graph, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	cache, err := cacheFolder(p)
	if err != nil {
		return nil, err
	}
	builder := graph.Builder{
		Files:   worktree.Files,
		Read:    func(file git.File, limit int64) ([]byte, error) { return p.Repo.ReadWithin(file.Path, limit) },
		Cache:   cache,
		Symbols: symbols,
	}
	return builder.Stored(), nil
}

// cacheFolder returns the cache's path. It leaves nothing in a project that zl does not govern.
func cacheFolder(p *project.Project) (string, error) {
	if !p.Store.Exists(planning.Dir) {
		return p.TempDir()
	}
	return p.Store.Folder(cacheDir)
}
