package search

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/prose"
)

// Match is a passage, cited by its line that fits the query best.
type Match struct {
	Path string `json:"path"`
	extract.Line
	Score float64 `json:"score"`
	// Passage is the whole paragraph or row, from line First to line Last.
	Passage string `json:"passage"`
	First   int    `json:"firstLine"`
	Last    int    `json:"lastLine"`
}

const (
	// k1 and b are BM25's usual constants.
	k1, b = 1.2, 0.75
	// candidates is how many passages FTS5 picks for a closer look.
	candidates = 30
	// postings bounds the rows that FTS5 scores. The commonest terms count only in the closer look.
	postings = 4000
)

// Query returns the best passages. A passage's score is its BM25, plus the weight
// of the query's terms that meet in one of its sentences: an answer is mostly
// stated in one sentence, while a passage that is merely on the subject scatters them.
func (x *Index) Query(ctx context.Context, query string, limit int) ([]Match, error) {
	var count, length float64
	if err := x.db.QueryRowContext(ctx, "SELECT total(passages), total(terms) FROM documents").Scan(&count, &length); err != nil {
		return nil, err
	}
	weights, rarest, err := x.weigh(ctx, queryTerms(query), count)
	if err != nil || len(rarest) == 0 {
		return []Match{}, err
	}
	rows, err := x.db.QueryContext(ctx, `SELECT path, context, lines FROM passages WHERE id IN (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?)`,
		`"`+strings.Join(rarest, `" OR "`)+`"`, max(candidates, limit))
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	matches := []Match{}
	for rows.Next() {
		var name, encoded string
		var p passage
		if err := errors.Join(rows.Scan(&name, &p.context, &encoded), json.Unmarshal([]byte(encoded), &p.lines)); err != nil {
			return nil, err
		}
		match := weights.score(p, length/count)
		match.Path = name
		matches = append(matches, match)
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Path, b.Path), a.Number-b.Number)
	})
	return matches[:min(len(matches), limit)], rows.Err()
}

// weights holds each query term's inverse document frequency.
type weights map[string]float64

func (x *Index) weigh(ctx context.Context, asked []string, count float64) (weights, []string, error) {
	w, frequency := weights{}, map[string]int{}
	var present []string
	for _, term := range asked {
		var n int
		if err := x.db.QueryRowContext(ctx, "SELECT doc FROM vocabulary WHERE term = ?", term).Scan(&n); errors.Is(err, sql.ErrNoRows) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		w[term], frequency[term], present = math.Log(1+(count-min(float64(n), count)+0.5)/(float64(n)+0.5)), n, append(present, term)
	}
	slices.SortStableFunc(present, func(a, b string) int { return frequency[a] - frequency[b] })
	for i, sum := 0, 0; i < len(present); i++ {
		if sum += frequency[present[i]]; sum > postings && i > 0 {
			return w, present[:i], nil
		}
	}
	return w, present, nil
}

// met adds up the weights of the distinct query terms among words.
func (w weights) met(words ...[]string) (sum float64) {
	seen := map[string]bool{}
	for _, word := range slices.Concat(words...) {
		if weight, asked := w[word]; asked && !seen[word] {
			sum, seen[word] = sum+weight, true
		}
	}
	return sum
}

func (w weights) score(p passage, averageLength float64) Match {
	context := terms(p.context)
	all, best := slices.Clone(context), 0.0
	cited := p.lines
	for _, sentence := range prose.Sentences(p.lines) {
		words := terms(sentence.Text)
		if all = append(all, words...); w.met(words, context) > best {
			best = w.met(words, context)
			cited = slices.DeleteFunc(slices.Clone(p.lines), func(l extract.Line) bool { return l.Number < sentence.First || l.Number > sentence.Last })
		}
	}
	counts := map[string]float64{}
	score, saturation := best, k1*(1-b+b*float64(len(all))/averageLength)
	for _, word := range all {
		if weight, asked := w[word]; asked {
			n := counts[word]
			score, counts[word] = score+weight*(k1+1)*((n+1)/(n+1+saturation)-n/(n+saturation)), n+1
		}
	}
	line := slices.MaxFunc(cited, func(a, b extract.Line) int { return cmp.Compare(w.met(terms(a.Text)), w.met(terms(b.Text))) })
	return Match{Line: line, Score: math.Round(score*1000) / 1000, Passage: prose.Join(p.lines), First: p.lines[0].Number, Last: p.lines[len(p.lines)-1].Number}
}
