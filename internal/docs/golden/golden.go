// Package golden holds questions with known answers, and judges how the search answers them.
package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/answer"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/trace"
)

// File is the stored list of goldens.
type File struct {
	Version int      `json:"version"`
	Cases   []Golden `json:"cases"`
}

// Golden is a question with its known answer.
type Golden struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Expected []string `json:"expected_terms"`
	Citation string   `json:"citation,omitempty"`
	// Sentences and Digest pin the cited text, so that the golden follows it when it moves.
	Sentences int    `json:"sentences,omitempty"`
	Digest    string `json:"digest,omitempty"`
}

// Result is how a golden fared. Rank is that of the hit which answers it, from 1, or 0.
type Result struct {
	ID      string `json:"id"`
	Rank    int    `json:"rank"`
	Problem string `json:"problem,omitempty"`
}

// Judge looks for a hit that is at the citation and states what is expected.
// at is where the citation stands now, and is empty if there is none. citedText is the text there.
func (g Golden) Judge(matches []search.Match, at trace.Reference, citedText string) Result {
	hasCitation := at.Path != ""
	problem := "no hit states " + strings.Join(g.Expected, ", ")
	if hasCitation {
		problem = "no hit is at " + at.String()
	}
	for i, match := range matches {
		if hasCitation && !overlaps(match, at) {
			continue
		}
		passage := citedText
		if at.Line == 0 {
			passage = match.Passage
		}
		missing := slices.IndexFunc(g.Expected, func(expected string) bool { return !answer.States(passage, expected) })
		if missing < 0 {
			return Result{ID: g.ID, Rank: i + 1}
		}
		if hasCitation {
			problem = fmt.Sprintf("%s does not state %s: %s", at, g.Expected[missing], passage)
		}
	}
	return Result{ID: g.ID, Problem: problem}
}

func overlaps(match search.Match, at trace.Reference) bool {
	if match.Path != at.Path {
		return false
	}
	return at.Line == 0 || match.Last >= at.Line && match.First <= max(at.Line, at.EndLine)
}
