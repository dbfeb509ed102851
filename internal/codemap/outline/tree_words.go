//go:build cgo

package outline

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// wordFilter chooses words of the source, given all the text on either side.
type wordFilter func(before, word, after string) bool

// words yields the wanted words with their tokens. Finding them in the text and then asking the tree what they are
// costs a fraction of a walk through every node. Words inside comments and strings are no tokens.
func (s *syntax) words(wanted wordFilter) iter.Seq2[string, *sitter.Node] {
	return func(yield func(string, *sitter.Node) bool) {
		for start, end := range wordSpans(s.source) {
			word := s.source[start:end]
			if !wanted(s.source[:start], word, s.source[end:]) {
				continue
			}
			token := s.tokenAt(start, end)
			if token == nil {
				continue
			}
			if !yield(strings.Clone(word), token) {
				return
			}
		}
	}
}

func (s *syntax) keywords(keywords ...string) iter.Seq2[string, *sitter.Node] {
	return s.words(func(_, word, _ string) bool { return slices.Contains(keywords, word) })
}

// tokenAt returns the token of code that spans exactly these bytes, or nil.
func (s *syntax) tokenAt(start, end int) *sitter.Node {
	token := s.root.DescendantForByteRange(uint(start), uint(end))
	if token == nil || int(token.StartByte()) != start || int(token.EndByte()) != end {
		return nil
	}
	if is(token, "string_fragment", "string_content", "jsx_text") {
		return nil
	}
	return token
}

// wordSpans yields the start and the end of each run of letters, digits, underscores and dollar signs.
func wordSpans(source string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		const outside = -1
		start := outside
		for at, r := range source {
			inWord := r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
			switch {
			case inWord && start == outside:
				start = at
			case !inWord && start != outside:
				if !yield(start, at) {
					return
				}
				start = outside
			}
		}
		if start != outside {
			yield(start, len(source))
		}
	}
}
