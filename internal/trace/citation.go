// Package trace defines references, citations, their standing and proofs, which the public package trace names.
// They are defined here because the released API knows them by this import path. It reads no file.
package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
)

// Citation pins a reference by what it says: the whole sentences that its lines touch. It holds none of their text.
type Citation struct {
	Reference
	Sentences int    `json:"sentences"`
	Digest    string `json:"digest"`
}

// Standing is what has become of a citation.
type Standing struct {
	Citation
	// Now is where the text, or its successor, stands.
	Now Reference `json:"now"`
	// Problem is empty while the text still says what it said.
	Problem string `json:"problem,omitempty"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
}

// Proof is a linked test that passed in a run.
type Proof struct {
	Test  string `json:"test"`
	Check string `json:"check"`
	Run   string `json:"run"`
}

// Pin cites a reference, and returns the text that it pinned.
func Pin(r Reference, lines []prose.Line) (Citation, string, error) {
	sentences := sentencesAt(r, lines)
	if len(sentences) == 0 {
		return Citation{}, "", fmt.Errorf("%s has no text", r)
	}
	citation := Citation{Reference: r, Sentences: len(sentences), Digest: text.Digest(essences(sentences)...)}
	return citation, joinSentences(sentences), nil
}

// Follow returns the line at which the cited text stands now, the nearest if there are several, or 0.
func (c Citation) Follow(lines []prose.Line) (line int) {
	sentences := prose.Sentences(lines)
	citesWholeDocument := c.Line <= 0
	if c.Sentences <= 0 || citesWholeDocument && c.Sentences != len(sentences) {
		return 0
	}
	parts := essences(sentences)
	distance := func(n int) int { return max(n-c.Line, c.Line-n) }
	for i := 0; i+c.Sentences <= len(parts); i++ {
		if text.Digest(parts[i:i+c.Sentences]...) != c.Digest {
			continue
		}
		if line == 0 || distance(sentences[i].First) < distance(line) {
			line = sentences[i].First
		}
	}
	return line
}

// Successor returns the text that has most likely taken the place of what was cited, given that text if it is known.
func (c Citation) Successor(lines []prose.Line, before string) (after string, line int) {
	if before == "" || c.Line == 0 {
		return joinSentences(sentencesAt(c.Reference, lines)), c.Line
	}
	const leastLikeness = 0.5
	best := leastLikeness
	sentences := prose.Sentences(lines)
	for i, first := range sentences {
		candidate := joinSentences(sentences[i:min(i+c.Sentences, len(sentences))])
		if likeness := text.Likeness(before, candidate); likeness > best {
			best = likeness
			after = candidate
			line = first.First
		}
	}
	return after, line
}

// sentencesAt returns the whole sentences that a reference's lines touch.
func sentencesAt(r Reference, lines []prose.Line) []prose.Sentence {
	sentences := prose.Sentences(lines)
	if r.Line <= 0 {
		return sentences
	}
	lastLine := max(r.Line, r.EndLine)
	return slices.DeleteFunc(sentences, func(s prose.Sentence) bool { return s.Last < r.Line || s.First > lastLine })
}

func joinSentences(sentences []prose.Sentence) string {
	parts := make([]string, len(sentences))
	for i, sentence := range sentences {
		parts[i] = sentence.Text
	}
	return strings.Join(parts, " ")
}

func essences(sentences []prose.Sentence) []string {
	parts := make([]string, len(sentences))
	for i, sentence := range sentences {
		parts[i] = text.Essence(sentence.Text)
	}
	return parts
}
