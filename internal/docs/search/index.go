// Package search keeps a full-text index of a project's documents in SQLite, and ranks its passages.
package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite" // the driver
)

// The file's name holds its format's version. The index is a cache, so another version starts anew.
const fileName = "documents-2.db"

// A document's passages have consecutive ids, which are also their rowids in words.
const schema = `
CREATE TABLE IF NOT EXISTS documents (
	path TEXT PRIMARY KEY, hash TEXT, stamp TEXT, problem TEXT, first INTEGER, passages INTEGER, terms INTEGER
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path TEXT, context TEXT, lines TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, 'row');`

// Index is an open index. Its caller keeps other writers out.
type Index struct{ db *sql.DB }

// Open opens the index in dir. A damaged one is replaced.
func Open(ctx context.Context, dir string) (*Index, error) {
	name := filepath.Join(dir, fileName)
	index, err := openFile(ctx, name)
	if err == nil {
		return index, nil
	}
	if ctx.Err() != nil { // an interruption is no sign of damage
		return nil, err
	}
	if os.Remove(name) != nil {
		return nil, err
	}
	return openFile(ctx, name)
}

func openFile(ctx context.Context, name string) (*Index, error) {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"),
		RawQuery: "_pragma=synchronous(off)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, schema); err != nil {
		_ = db.Close()
		return nil, err
	}
	return &Index{db: db}, nil
}

// Close closes the index.
func (x *Index) Close() { _ = x.db.Close() }

// Document is one indexed file.
type Document struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// Problem says why the file could not be read.
	Problem string `json:"warning,omitempty"`

	// stamp holds the encoding that it was read in and, for a large file, its size and time.
	stamp        string
	firstPassage int64
	passageCount int64
}

// indexed returns what is in the index, by path.
func (x *Index) indexed(ctx context.Context) (map[string]Document, error) {
	rows, err := x.db.QueryContext(ctx, "SELECT path, hash, stamp, problem, first, passages FROM documents")
	if err != nil {
		return nil, fmt.Errorf("listing the indexed documents: %w", err)
	}
	defer func() { _ = rows.Close() }()
	byPath := map[string]Document{}
	for rows.Next() {
		var d Document
		if err := rows.Scan(&d.Path, &d.SHA256, &d.stamp, &d.Problem, &d.firstPassage, &d.passageCount); err != nil {
			return nil, fmt.Errorf("listing the indexed documents: %w", err)
		}
		byPath[d.Path] = d
	}
	return byPath, rows.Err()
}

// Discard removes the index in dir, so that the next Open starts anew.
func Discard(dir string) error { return os.Remove(filepath.Join(dir, fileName)) }

// IsDamage reports whether an error came from the index's file, and not from what was being done with it.
func IsDamage(err error) bool {
	_, fromDatabase := errors.AsType[*sqlite.Error](err)
	_, fromPassage := errors.AsType[*json.SyntaxError](err)
	return fromDatabase || fromPassage
}
