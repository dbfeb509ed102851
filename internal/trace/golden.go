package trace

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/search"
)

// Goldens is the file of questions with known answers.
type Goldens struct {
	Version int      `json:"version"`
	Cases   []Golden `json:"cases"`
}

// Golden is one such question.
type Golden struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Expected []string `json:"expected_terms"`
	Citation string   `json:"citation,omitempty"`
	// Sentences and Digest pin the cited text, so that the golden follows it when it moves.
	Sentences int    `json:"sentences,omitempty"`
	Digest    string `json:"digest,omitempty"`
}

// GoldenResult is how a golden fared. Rank is that of the hit which answers it, from 1, or 0.
type GoldenResult struct {
	ID      string `json:"id"`
	Rank    int    `json:"rank"`
	Problem string `json:"problem,omitempty"`
}

// Judge looks for a hit that is at the citation, as it stands now, and states what is expected.
// quoted is the text there.
func (g Golden) Judge(matches []search.Match, at Reference, quoted string) GoldenResult {
	problem := "no hit states " + strings.Join(g.Expected, ", ")
	if at.Path != "" {
		problem = "no hit is at " + at.String()
	}
	for i, m := range matches {
		if at.Path != "" && (m.Path != at.Path || at.Line > 0 && (m.Last < at.Line || m.First > max(at.Line, at.EndLine))) {
			continue
		}
		if at.Line == 0 {
			quoted = m.Passage
		}
		missing := slices.IndexFunc(g.Expected, func(expected string) bool { return !States(quoted, expected) })
		if missing < 0 {
			return GoldenResult{ID: g.ID, Rank: i + 1}
		}
		if at.Path != "" {
			problem = at.String() + " does not state " + g.Expected[missing] + ": " + quoted
		}
	}
	return GoldenResult{ID: g.ID, Problem: problem}
}
