package codemap

import (
	"context"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

// GraphFreshness says whether the code map matches the code. It builds nothing.
func GraphFreshness(ctx context.Context, p *project.Project) (provider.Freshness, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return provider.Freshness{}, err
	}
	f := freshnessOf(p, worktree.Files)
	if f.Provider == Graphify && f.Status != provider.Missing {
		if _, err := ReadGraph(p, GraphFile(p, GraphData)); err != nil {
			f = f.WithStatus(provider.Untracked, err.Error()+".")
		}
	}
	return provider.WithHistory(ctx, p, f, isCode), nil
}

// freshnessOf compares what the map was made from with files. It reads neither the map nor the history.
func freshnessOf(p *project.Project, files git.Tree) provider.Freshness {
	f := provider.Freshness{Kind: provider.Graph, Provider: MapProvider(p)}
	last := provider.ReadState(p).Graph
	if f.Provider == Graphify {
		if !HasImportedMap(p) {
			return f.WithStatus(provider.Missing, "Graphify has made no map.")
		}
		return f.Compare(last, codeIn(files))
	}

	// Every question updates the built-in map, so its cache knows what it was made from, and the record only a commit.
	builtFrom, built := cachedFiles(p)
	if !built {
		return f.WithStatus(provider.Missing, "The code map has not been built.")
	}
	cached := provider.Build{Files: builtFrom}
	if last != nil {
		cached.Commit = last.Commit
	}
	return f.Compare(&cached, files.Filter(graph.Source))
}

// cachedFiles lists the files that the built-in map was last made from, and reports whether there is such a map.
func cachedFiles(p *project.Project) (git.Tree, bool) {
	cache, err := cacheFolder(p)
	if err != nil {
		return nil, false
	}
	return graph.BuiltFrom(cache)
}

func isCode(name string) bool { return layout.Language(name) != "" }

func codeIn(files git.Tree) git.Tree {
	return files.Filter(func(f git.File) bool { return isCode(f.Path) })
}
