package docs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// IndexUser is given an index that is up to date, and the documents in it. The index is closed when it returns.
type IndexUser func(index *search.Index, documents []search.Document) error

// WithIndex locks the index that is kept in folder, brings it up to date and hands it to use.
// subject names what it indexes, such as "memories", to the lock and to a user who has to wait for it.
func WithIndex(ctx context.Context, p *project.Project, subject, folder string, sync search.Sync, use IndexUser) error {
	unlock, err := p.Store.Lock(ctx, subject, func() { p.Notify("waiting for another zl to finish with the " + subject) })
	if err != nil {
		return err
	}
	defer unlock()
	dir, err := p.Store.Folder(folder)
	if err != nil {
		return err
	}
	sync.Root = p.Store.Root()
	err = useIndex(ctx, subject, dir, sync, use)
	if !search.IsDamage(err) || ctx.Err() != nil || search.Discard(dir) != nil {
		return err
	}
	p.Notify("the index of the " + subject + " was damaged, and is being rebuilt")
	return useIndex(ctx, subject, dir, sync, use)
}

func useIndex(ctx context.Context, subject, dir string, sync search.Sync, use IndexUser) error {
	index, err := search.Open(ctx, dir)
	if err != nil {
		return fmt.Errorf("opening the index of the %s: %w", subject, err)
	}
	defer index.Close()
	documents, err := index.Sync(ctx, sync)
	if err != nil {
		return fmt.Errorf("updating the index of the %s: %w", subject, err)
	}
	return use(index, documents)
}

// WithLightIndex hands the documents' index to use. It fails with search.ErrTooMuch rather than take long to update it.
func WithLightIndex(ctx context.Context, p *project.Project, use IndexUser) error {
	sync := documentSync(p)
	sync.Light = true
	return WithIndex(ctx, p, "documents", planning.LocalDir, sync, use)
}

func withDocumentIndex(ctx context.Context, p *project.Project, use IndexUser) error {
	return WithIndex(ctx, p, "documents", planning.LocalDir, documentSync(p), use)
}

func documentSync(p *project.Project) search.Sync {
	const progressInterval = 2 * time.Second
	lastTold := p.Now()
	progress := func(done, total int) {
		if now := p.Now(); now.Sub(lastTold) > progressInterval {
			lastTold = now
			p.Notify(fmt.Sprintf("indexed %d of %d documents", done, total))
		}
	}
	return search.Sync{Paths: List(p), Reader: p.DocumentReader(), Progress: progress}
}

// Contents lists the documents with their digests, which the search index keeps.
func Contents(ctx context.Context, p *project.Project) (git.Tree, error) {
	var files []git.File
	err := withDocumentIndex(ctx, p, func(_ *search.Index, documents []search.Document) error {
		for _, document := range documents {
			files = append(files, git.File{Path: document.Path, Blob: git.Blob(document.SHA256)})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return git.Tree{}.With(files), nil
}

// Search returns the passages that fit a query best.
func Search(ctx context.Context, p *project.Project, query string, limit int) ([]search.Match, error) {
	if len(Roots(p)) == 0 {
		return nil, errNoDocuments()
	}
	var matches []search.Match
	err := withDocumentIndex(ctx, p, func(index *search.Index, documents []search.Document) (err error) {
		if len(documents) == 0 {
			return errNoDocuments()
		}
		if i := slices.IndexFunc(documents, func(d search.Document) bool { return d.Problem != "" }); i >= 0 {
			p.Notify(fmt.Sprintf("not searched: %s: %s; zl docs status lists all such files", documents[i].Path, documents[i].Problem))
		}
		matches, err = index.Query(ctx, query, limit)
		return err
	})
	return matches, err
}

func errNoDocuments() error {
	return fault.Failed("no_documents", "the project has no documents").
		Then("put them under docs/, or name their folder in spec_context.source_paths")
}

// Cite writes a match as a line of text.
func Cite(m search.Match) string {
	if m.Place() != "" {
		return fmt.Sprintf("%s:%d (%s) %s", m.Path, m.Number, m.Place(), m.Text)
	}
	return fmt.Sprintf("%s:%d %s", m.Path, m.Number, m.Text)
}
