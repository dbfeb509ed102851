package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

// writer changes the index within one transaction, which watches the context and closes the statements.
type writer struct {
	tx          *sql.Tx
	nextPassage int64
	prepared    map[string]*sql.Stmt
}

func newWriter(ctx context.Context, tx *sql.Tx) (*writer, error) {
	w := &writer{tx: tx, prepared: map[string]*sql.Stmt{}}
	if err := tx.QueryRowContext(ctx, "SELECT coalesce(max(id), 0) + 1 FROM passages").Scan(&w.nextPassage); err != nil {
		return nil, fmt.Errorf("finding the last passage: %w", err)
	}
	return w, nil
}

// exec runs a statement, which it prepares only once.
func (w *writer) exec(query string, args ...any) error {
	if w.prepared[query] == nil {
		statement, err := w.tx.Prepare(query)
		if err != nil {
			return err
		}
		w.prepared[query] = statement
	}
	_, err := w.prepared[query].Exec(args...)
	return err
}

func (w *writer) remove(d Document) error {
	end := d.firstPassage + d.passageCount
	if err := w.exec("DELETE FROM documents WHERE path = ?", d.Path); err != nil {
		return err
	}
	if err := w.exec("DELETE FROM passages WHERE id >= ? AND id < ?", d.firstPassage, end); err != nil {
		return err
	}
	return w.exec("DELETE FROM words WHERE rowid >= ? AND rowid < ?", d.firstPassage, end)
}

func (w *writer) add(d Document, lines []prose.Line) error {
	first := w.nextPassage
	all := passages(lines)
	termCount := 0
	for _, p := range all {
		words := terms(p.context + "\n" + prose.Join(p.lines))
		if err := w.addPassage(d.Path, p, words); err != nil {
			return err
		}
		termCount += len(words)
	}
	const insert = "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)"
	return w.exec(insert, d.Path, d.SHA256, d.stamp, d.Problem, first, len(all), termCount)
}

func (w *writer) addPassage(path string, p passage, words []string) error {
	id := w.nextPassage
	w.nextPassage++
	encoded, err := json.Marshal(p.lines)
	if err != nil {
		return err
	}
	if err := w.exec("INSERT INTO passages VALUES (?, ?, ?, ?)", id, path, p.context, string(encoded)); err != nil {
		return err
	}
	return w.exec("INSERT INTO words (rowid, terms) VALUES (?, ?)", id, strings.Join(words, " "))
}
