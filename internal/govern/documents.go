package govern

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/planning"
)

// DocumentRoots lists the document folders that exist.
func (p *Project) DocumentRoots() []string {
	return p.existing(layout.DocumentFolders(p.Settings.Policy))
}

func (p *Project) existing(patterns []string) (roots []string) {
	for _, pattern := range patterns {
		matches, _ := doublestar.Glob(os.DirFS(p.Store.Root()), filepath.ToSlash(filepath.Clean(strings.TrimSuffix(pattern, "/**"))))
		roots = append(roots, matches...)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Documents lists the files below the document folders, ignored by git or not: confidential ones often are.
func (p *Project) Documents() []string { return p.documentsBelow(p.DocumentRoots()) }

func (p *Project) documentsBelow(roots []string) (names []string) {
	for _, root := range roots {
		_ = fs.WalkDir(os.DirFS(p.Store.Root()), root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				p.Notify("documents passed over: " + err.Error())
			case entry.IsDir() && name != root && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || !layout.Content(name)):
				return fs.SkipDir
			case !entry.IsDir() && extract.Supported(name):
				names = append(names, name)
			}
			return nil
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *Project) reader() *extract.Reader {
	if p.documents == nil {
		p.documents = &extract.Reader{Encoding: p.Settings.Policy.Encoding}
		p.documents.Cache, _ = p.temp() // without it the PDF engine only starts more slowly
	}
	return p.documents
}

// Close releases what reading documents took.
func (p *Project) Close() {
	if p.documents != nil {
		p.documents.Close()
	}
}

// ReadDocument reads a document of the working tree.
func (p *Project) ReadDocument(name string) ([]prose.Line, error) {
	if !filepath.IsLocal(name) {
		return nil, errors.New("it is outside the project")
	}
	data, err := extract.Load(p.Store.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the document does not exist")
	} else if err != nil {
		return nil, err
	}
	return p.reader().Read(name, data)
}

// indexed brings the index up to date and hands it to use. A light update fails with search.ErrTooMuch rather than take long.
func (p *Project) indexed(ctx context.Context, light bool, use func(*search.Index, []search.Document) error) error {
	told := time.Now()
	return p.withIndex(ctx, "documents", planning.LocalDir, search.Sync{Paths: p.Documents(), Reader: p.reader(), Light: light, Progress: func(done, total int) {
		if time.Since(told) > 2*time.Second {
			told = time.Now()
			p.Notify(fmt.Sprintf("indexed %d of %d documents", done, total))
		}
	}}, use)
}

func (p *Project) withIndex(ctx context.Context, what, folder string, sync search.Sync, use func(*search.Index, []search.Document) error) error {
	unlock, err := p.Store.Lock(ctx, what, func() { p.Notify("waiting for another zl to finish with the " + what) })
	if err != nil {
		return err
	}
	defer unlock()
	dir, err := p.Store.Folder(folder)
	if err != nil {
		return err
	}
	index, err := search.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer index.Close()
	sync.Root = p.Store.Root()
	documents, err := index.Sync(ctx, sync)
	if err != nil {
		return err
	}
	return use(index, documents)
}

// Search returns the passages that fit a query best.
func (p *Project) Search(ctx context.Context, query string, limit int) (matches []search.Match, err error) {
	if len(p.DocumentRoots()) == 0 {
		return nil, errNoDocuments()
	}
	err = p.indexed(ctx, false, func(index *search.Index, documents []search.Document) error {
		if unread := slices.IndexFunc(documents, func(d search.Document) bool { return d.Problem != "" }); unread >= 0 {
			p.Notify("not searched: " + documents[unread].Path + ": " + documents[unread].Problem + "; zl docs status lists all such files")
		} else if len(documents) == 0 {
			return errNoDocuments()
		}
		matches, err = index.Query(ctx, query, limit)
		return err
	})
	return matches, err
}

func errNoDocuments() error {
	return fault.Failed("no_documents", "the project has no documents").Then("put them under docs/, or name their folder in spec_context.source_paths")
}

// Cite writes a match as a line of text.
func Cite(m search.Match) string {
	if m.Place() != "" {
		return fmt.Sprintf("%s:%d (%s) %s", m.Path, m.Number, m.Place(), m.Text)
	}
	return fmt.Sprintf("%s:%d %s", m.Path, m.Number, m.Text)
}
