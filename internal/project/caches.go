package project

import (
	"context"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
)

// caches holds what is costly to make and can never go out of date. Every copy of a Project shares it.
type caches struct {
	treeByCommit     map[string]git.Tree
	aboveByCommit    map[string]git.Tree
	readerByEncoding map[string]*extract.Reader
}

func newCaches() *caches {
	return &caches{
		treeByCommit:     map[string]git.Tree{},
		aboveByCommit:    map[string]git.Tree{},
		readerByEncoding: map[string]*extract.Reader{},
	}
}

// TreeAt returns the project's content at a commit.
func (p *Project) TreeAt(ctx context.Context, commit string) (git.Tree, error) {
	if tree, cached := p.caches.treeByCommit[commit]; cached {
		return tree, nil
	}
	tree, err := p.Repo.ContentAt(ctx, commit, layout.NotContent()...)
	if err != nil {
		return nil, err
	}
	p.caches.treeByCommit[commit] = tree
	return tree, nil
}

// TreeAbove returns what lay above the project at a commit, as Scan sees it.
func (p *Project) TreeAbove(ctx context.Context, commit string) (git.Tree, error) {
	if tree, cached := p.caches.aboveByCommit[commit]; cached {
		return tree, nil
	}
	tree, err := p.Repo.TreeAbove(ctx, commit)
	if err != nil {
		return nil, err
	}
	p.caches.aboveByCommit[commit] = tree.Filter(countsAbove)
	return p.caches.aboveByCommit[commit], nil
}

// DocumentReader returns the reader of the project's documents. It is shared, since its PDF engine is slow to start.
func (p *Project) DocumentReader() *extract.Reader {
	encoding := p.Settings.Policy.Encoding
	if reader, made := p.caches.readerByEncoding[encoding]; made {
		return reader
	}
	cacheDir, _ := p.TempDir() // without it the PDF engine only starts more slowly
	reader := &extract.Reader{Encoding: encoding, Cache: cacheDir}
	p.caches.readerByEncoding[encoding] = reader
	return reader
}

// Close releases what reading documents took.
func (p *Project) Close() {
	for _, reader := range p.caches.readerByEncoding {
		reader.Close()
	}
}
