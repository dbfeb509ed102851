// Package suggest proposes the tests that may verify a requirement. A suggestion links nothing.
package suggest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/trace"
)

// How much the code map and the history can raise a test's score for its words.
const (
	importsWeight = 0.2
	historyWeight = 0.3
)

// Suggestion is a test that may verify a requirement.
type Suggestion struct {
	links.Test
	Score float64  `json:"score"`
	Why   []string `json:"why"`
}

// Suggested is a requirement with its suggestions, the likeliest first.
type Suggested struct {
	trace.Requirement
	Tests []Suggestion `json:"tests"`
}

// Tests proposes up to limit tests for each of the named requirements or features, or else for each that is uncovered.
func Tests(ctx context.Context, p *project.Project, names []string, limit int) ([]Suggested, error) {
	built, err := check.Trace(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	rows, err := wanted(built, names)
	if err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	related, err := readRelations(ctx, p)
	if err != nil {
		return nil, err
	}
	index := newWordIndex(matrix.Tests(p, worktree.Files))

	documents := map[string][]prose.Line{}
	suggested := []Suggested{}
	for _, row := range rows {
		if documents[row.Path] == nil {
			documents[row.Path], _ = docs.Read(p, row.Path) // the matrix has just read it
		}
		ranked := rank(row, index.match(queryFor(row.Requirement, wholeText(row, built, documents[row.Path]))), related)
		best := ranked[:min(len(ranked), limit)]
		suggested = append(suggested, Suggested{Requirement: row.Requirement, Tests: best})
	}
	return suggested, nil
}

func wanted(m matrix.Matrix, names []string) ([]matrix.Row, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(m.Rows), func(row matrix.Row) bool { return row.State != trace.Uncovered }), nil
	}
	var requirements []trace.Requirement
	for _, row := range m.Rows {
		requirements = append(requirements, row.Requirement)
	}
	var rows []matrix.Row
	for _, name := range names {
		ofFeature := slices.DeleteFunc(slices.Clone(m.Rows), func(row matrix.Row) bool { return matrix.FeatureOf(row.Requirement) != name })
		if len(ofFeature) > 0 {
			rows = append(rows, ofFeature...)
			continue
		}
		meant, err := matrix.One(requirements, name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, m.Rows[slices.Index(requirements, meant)])
	}
	return rows, nil
}

// wholeText returns a requirement with the scenarios below it. The matrix keeps only the start of a long one.
func wholeText(row matrix.Row, m matrix.Matrix, lines []prose.Line) string {
	const mostLines = 80
	start := slices.IndexFunc(lines, func(line prose.Line) bool { return line.Number == row.Line })
	if start < 0 || !lines[start].Heading {
		return row.Text
	}
	body := lines[start:min(start+mostLines, len(lines))]
	endsIt := func(line prose.Line) bool {
		opensAnother := func(other matrix.Row) bool { return other.Path == row.Path && other.Line == line.Number }
		return !line.Sample && strings.HasPrefix(line.Text, "## ") || slices.ContainsFunc(m.Rows, opensAnother)
	}
	if end := slices.IndexFunc(body[1:], endsIt); end >= 0 {
		body = body[:end+1]
	}
	return prose.Join(body)
}

// rank adds what the code map and the history say to the tests whose words match, and leaves out those that are linked.
func rank(row matrix.Row, matches []Suggestion, related relations) []Suggestion {
	imports := related.importersOf(row)
	together := related.changedWith(row.Path)
	ranked := []Suggestion{}
	for _, match := range matches {
		if slices.ContainsFunc(row.Tests, func(link links.Link) bool { return link.Path == match.Path && link.Test == match.Name }) {
			continue
		}
		factor := 1.0
		if source := imports[match.Path]; source != "" {
			factor += importsWeight
			match.Why = append(match.Why, "its file uses "+source+", which the requirement names")
		}
		if shared := together[match.Path]; shared.commits > 0 {
			factor += historyWeight * min(shared.strength, 1)
			match.Why = append(match.Why, shared.String())
		}
		match.Score = math.Round(match.Score*factor*100) / 100
		ranked = append(ranked, match)
	}
	slices.SortStableFunc(ranked, func(a, b Suggestion) int { return cmp.Compare(b.Score, a.Score) })
	return ranked
}
