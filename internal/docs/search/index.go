// Package search keeps a full-text index of a project's documents in SQLite, and ranks its passages.
package search

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/prose"
)

// The file's name holds its format's version. The index is a cache, so another version starts anew.
const fileName = "documents-1.db"

const schema = `
CREATE TABLE IF NOT EXISTS documents (path TEXT PRIMARY KEY, hash TEXT, stamp TEXT, problem TEXT, first INTEGER, passages INTEGER, terms INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path TEXT, context TEXT, lines TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, 'row');`

// Index is an open index. Its caller keeps other writers out.
type Index struct{ db *sql.DB }

// Open opens the index in dir. A damaged one is replaced.
func Open(ctx context.Context, dir string) (*Index, error) {
	name := filepath.Join(dir, fileName)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"), RawQuery: "_pragma=synchronous(off)"}
	for retried := false; ; retried = true {
		db, err := sql.Open("sqlite", address.String())
		if err != nil {
			return nil, err
		}
		db.SetMaxOpenConns(1)
		if _, err = db.ExecContext(ctx, schema); err == nil {
			return &Index{db}, nil
		}
		if _ = db.Close(); retried || os.Remove(name) != nil {
			return nil, err
		}
	}
}

// Close closes the index.
func (x *Index) Close() { _ = x.db.Close() }

// Document is one indexed file.
type Document struct {
	Path    string `json:"path"`
	SHA256  string `json:"sha256"`
	Problem string `json:"warning,omitempty"`

	stamp           string
	first, passages int64
}

// Documents returns what is indexed, by path.
func (x *Index) Documents(ctx context.Context) (map[string]Document, error) {
	rows, err := x.db.QueryContext(ctx, "SELECT path, hash, stamp, problem, first, passages FROM documents")
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	known := map[string]Document{}
	for rows.Next() {
		var d Document
		if err := rows.Scan(&d.Path, &d.SHA256, &d.stamp, &d.Problem, &d.first, &d.passages); err != nil {
			return nil, err
		}
		known[d.Path] = d
	}
	return known, rows.Err()
}

// ErrTooMuch says that a light sync would have had to do heavy work.
var ErrTooMuch = errors.New("the index is too far behind")

// Sync says how to bring the index up to date.
type Sync struct {
	Root     string
	Paths    []string
	Reader   *extract.Reader
	Progress func(done, total int)
	// Content, if set, gives the text that is indexed in place of each file's.
	Content func(name string) []byte
	// Light refuses with ErrTooMuch rather than read PDFs or many files.
	Light bool
}

// Sync indexes what has changed, and returns the documents in the order of their paths.
func (x *Index) Sync(ctx context.Context, s Sync) ([]Document, error) {
	known, err := x.Documents(ctx)
	if err != nil {
		return nil, err
	}
	documents := make([]Document, len(s.Paths))
	var changed []int
	for i, name := range s.Paths {
		old := known[name]
		if documents[i] = identify(s, name, old); documents[i].SHA256 == old.SHA256 && documents[i].stamp == old.stamp && old.Path != "" {
			documents[i] = old
			delete(known, name)
		} else if changed = append(changed, i); s.Light && (len(changed) > 200 || strings.EqualFold(path.Ext(name), ".pdf")) {
			return nil, ErrTooMuch
		}
	}
	if len(changed)+len(known) == 0 {
		return documents, nil
	}
	w, err := x.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = w.tx.Rollback() }()
	for _, outdated := range known {
		w.remove(ctx, outdated)
	}
	for n, i := range changed {
		if s.Progress(n, len(changed)); w.err != nil {
			return nil, w.err
		}
		data, err := s.load(documents[i].Path)
		var lines []extract.Line
		if err == nil {
			lines, err = s.Reader.Read(documents[i].Path, data)
		}
		if err != nil {
			documents[i].Problem = strings.ReplaceAll(err.Error(), s.Root+string(filepath.Separator), "")
		}
		w.add(ctx, documents[i], lines)
	}
	if w.err != nil {
		return nil, w.err
	}
	return documents, w.tx.Commit()
}

func (s Sync) load(name string) ([]byte, error) {
	if s.Content != nil {
		return s.Content(name), nil
	}
	return extract.Load(filepath.Join(s.Root, name))
}

// identify hashes a file. Only a large one is trusted to be unchanged by its size and time.
func identify(s Sync, name string, old Document) Document {
	const alwaysHashed = 1 << 20
	d := Document{Path: name, stamp: s.Reader.Encoding}
	if info, err := os.Stat(filepath.Join(s.Root, name)); err == nil && info.Size() > alwaysHashed {
		if d.stamp += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano()); d.stamp == old.stamp {
			return old
		}
	}
	if data, err := s.load(name); err == nil {
		sum := sha256.Sum256(data)
		d.SHA256 = hex.EncodeToString(sum[:])
	}
	return d
}

// writer keeps the first error, so that a run of statements needs one check.
type writer struct {
	tx       *sql.Tx
	next     int64
	prepared map[string]*sql.Stmt
	err      error
}

func (x *Index) begin(ctx context.Context) (*writer, error) {
	tx, err := x.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	w := &writer{tx: tx, prepared: map[string]*sql.Stmt{}}
	w.err = tx.QueryRowContext(ctx, "SELECT coalesce(max(id), 0) + 1 FROM passages").Scan(&w.next)
	return w, nil
}

func (w *writer) exec(ctx context.Context, query string, args ...any) {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.tx.PrepareContext(ctx, query)
	}
	if w.err == nil {
		_, w.err = w.prepared[query].Exec(args...) // the transaction watches the context
	}
}

func (w *writer) remove(ctx context.Context, d Document) {
	w.exec(ctx, "DELETE FROM documents WHERE path = ?", d.Path)
	w.exec(ctx, "DELETE FROM passages WHERE id >= ? AND id < ?", d.first, d.first+d.passages)
	w.exec(ctx, "DELETE FROM words WHERE rowid >= ? AND rowid < ?", d.first, d.first+d.passages)
}

func (w *writer) add(ctx context.Context, d Document, lines []extract.Line) {
	first, total := w.next, 0
	for _, p := range passages(lines) {
		words := terms(p.context + "\n" + prose.Join(p.lines))
		encoded, _ := json.Marshal(p.lines) // plain data
		w.exec(ctx, "INSERT INTO passages VALUES (?, ?, ?, ?)", w.next, d.Path, p.context, string(encoded))
		w.exec(ctx, "INSERT INTO words (rowid, terms) VALUES (?, ?)", w.next, strings.Join(words, " "))
		w.next, total = w.next+1, total+len(words)
	}
	w.exec(ctx, "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", d.Path, d.SHA256, d.stamp, d.Problem, first, w.next-first, total)
}

// A passage is what is ranked: a paragraph, a list item or a row.
type passage struct {
	// context holds the title and the heading above it, which say what it is about.
	context string
	lines   []extract.Line
}

func passages(lines []extract.Line) []passage {
	const ample, longest = 400, 2000
	var all []passage
	var title, heading string
	size := 0
	for i, line := range lines {
		if line.Heading {
			if heading = line.Text; i == 0 {
				title, heading = line.Text, ""
			}
			if i+1 < len(lines) && !lines[i+1].Heading {
				continue // it is found through the passages below it
			}
		}
		endsSentence := i > 0 && strings.ContainsAny(lines[i-1].Text[max(len(lines[i-1].Text)-3, 0):], ".。")
		if line.Starts || len(all) == 0 || size > longest || size > ample && endsSentence {
			all, size = append(all, passage{context: strings.TrimSpace(title + "\n" + heading + "\n" + line.Sheet)}), 0
		}
		last := &all[len(all)-1]
		last.lines, size = append(last.lines, line), size+len(line.Text)
	}
	return all
}
