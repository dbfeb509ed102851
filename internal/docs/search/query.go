package search

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

const (
	// candidateCount is how many passages FTS5 picks for a closer look.
	candidateCount = 30
	// postingLimit bounds the rows that FTS5 scores. The commonest terms count only in the closer look.
	postingLimit = 4000
)

// Match is a passage, cited by its line that fits the query best.
type Match struct {
	Path string `json:"path"`
	prose.Line
	Score float64 `json:"score"`
	// Passage is the whole paragraph or row, from line First to line Last.
	Passage string `json:"passage"`
	First   int    `json:"firstLine"`
	Last    int    `json:"lastLine"`
}

// Query returns the passages that fit a query best, the best first.
func (x *Index) Query(ctx context.Context, query string, limit int) ([]Match, error) {
	var passageCount, termCount float64
	totals := x.db.QueryRowContext(ctx, "SELECT total(passages), total(terms) FROM documents")
	if err := totals.Scan(&passageCount, &termCount); err != nil {
		return nil, fmt.Errorf("reading the size of the index: %w", err)
	}
	asked, err := x.lookUp(ctx, queryTerms(query))
	if err != nil {
		return nil, err
	}
	if len(asked) == 0 {
		return []Match{}, nil
	}
	ranker := newRanker(asked, passageCount, termCount)
	matches, err := x.rankCandidates(ctx, rarest(asked), max(candidateCount, limit), ranker)
	if err != nil {
		return nil, fmt.Errorf("searching the index: %w", err)
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path), a.Number-b.Number)
	})
	return matches[:min(len(matches), limit)], nil
}

// indexedTerm is a term with the number of passages that hold it.
type indexedTerm struct {
	term     string
	passages int
}

// lookUp returns those of the terms that the index holds.
func (x *Index) lookUp(ctx context.Context, terms []string) ([]indexedTerm, error) {
	var found []indexedTerm
	for _, term := range terms {
		var passages int
		err := x.db.QueryRowContext(ctx, "SELECT doc FROM vocabulary WHERE term = ?", term).Scan(&passages)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("looking up %q: %w", term, err)
		}
		found = append(found, indexedTerm{term: term, passages: passages})
	}
	return found, nil
}

// rarest returns the rarest term, and as many of the next ones as stay within postingLimit.
func rarest(asked []indexedTerm) []string {
	byRarity := slices.Clone(asked)
	slices.SortStableFunc(byRarity, func(a, b indexedTerm) int { return a.passages - b.passages })
	var terms []string
	postings := 0
	for _, t := range byRarity {
		postings += t.passages
		if postings > postingLimit && len(terms) > 0 {
			break
		}
		terms = append(terms, t.term)
	}
	return terms
}

// rankCandidates scores the passages that FTS5 finds best for any of the terms.
func (x *Index) rankCandidates(ctx context.Context, terms []string, count int, r ranker) ([]Match, error) {
	const query = `SELECT path, context, lines FROM passages
		WHERE id IN (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?)`
	anyTerm := `"` + strings.Join(terms, `" OR "`) + `"` // a term holds no quote
	rows, err := x.db.QueryContext(ctx, query, anyTerm, count)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	matches := []Match{}
	for rows.Next() {
		var path, encodedLines string
		var p passage
		if err := rows.Scan(&path, &p.context, &encodedLines); err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(encodedLines), &p.lines); err != nil {
			return nil, fmt.Errorf("a passage of %s: %w", path, err)
		}
		matches = append(matches, r.match(path, p))
	}
	return matches, rows.Err()
}
