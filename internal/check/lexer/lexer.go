// Package lexer cuts source text into words, strings and punctuation, for the packages that compare versions of a test.
// It knows only how each language writes comments and strings. It accepts any text, in time that grows with its length.
package lexer

import (
	"path"
	"strings"
)

// Language is a family of languages that are cut alike.
type Language int

// The languages. JavaScript includes TypeScript.
const (
	Unknown Language = iota
	Go
	Python
	JavaScript
	Rust
	Java
	Kotlin
	CSharp
	Ruby
	PHP
)

// LanguageOf tells the language by a file's name.
func LanguageOf(name string) Language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return Go
	case ".py", ".pyi":
		return Python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return JavaScript
	case ".rs":
		return Rust
	case ".java":
		return Java
	case ".kt", ".kts":
		return Kotlin
	case ".cs":
		return CSharp
	case ".rb":
		return Ruby
	case ".php":
		return PHP
	}
	return Unknown
}

// Kind is the class of a token.
type Kind int

// The kinds of token.
const (
	Punct Kind = iota
	Word
	Number
	String
	// Directive is a comment that a compiler or a test runner obeys. Other comments give no token.
	Directive
)

// Range is a part of a text, in bytes.
type Range struct{ Start, End int }

// Token is one piece of a text.
type Token struct {
	Range
	Kind Kind
	Text string
	Line int
	// Indent is the width of the white space before the first token of a line, and -1 for the others.
	Indent int
	// Pair is the index of the matching bracket, and Parent that of the bracket around the token. Either may be -1.
	Pair   int
	Parent int
	// Holes are the parts of a string that are code.
	Holes []Range
}

// Opens reports whether the token is an opening bracket.
func (t Token) Opens() bool {
	return t.Kind == Punct && (t.Text == "(" || t.Text == "[" || t.Text == "{")
}

// Closes reports whether the token is a closing bracket.
func (t Token) Closes() bool {
	return t.Kind == Punct && (t.Text == ")" || t.Text == "]" || t.Text == "}")
}

// EndLine is the line on which the token ends.
func (t Token) EndLine() int { return t.Line + strings.Count(t.Text, "\n") }

// Content returns a string without its prefix and quotes.
func (t Token) Content() string {
	start := strings.IndexAny(t.Text, "\"'`")
	if t.Kind != String || start < 0 || t.Text[0] == '/' || t.Text[0] == '<' {
		return t.Text
	}
	body := t.Text[start:]
	quote := body[:1]
	if triple := strings.Repeat(quote, 3); len(body) >= 6 && strings.HasPrefix(body, triple) {
		quote = triple
	}
	return strings.TrimSuffix(body[len(quote):], quote)
}

// Tokens is a whole text, cut up.
type Tokens []Token

// At returns the token at an index, or an empty one if there is none.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{Indent: -1, Pair: -1, Parent: -1}
	}
	return ts[i]
}

// Is reports whether the token at an index has one of the texts.
func (ts Tokens) Is(i int, texts ...string) bool {
	for _, text := range texts {
		if i >= 0 && i < len(ts) && ts[i].Text == text {
			return true
		}
	}
	return false
}

// Skip returns the index after a token, or after all that it encloses.
func (ts Tokens) Skip(i int) int { return max(i, ts.At(i).Pair) + 1 }

// Texts returns the text of each token.
func (ts Tokens) Texts() []string {
	texts := make([]string, len(ts))
	for i, token := range ts {
		texts[i] = token.Text
	}
	return texts
}

// Scan cuts a text into tokens.
func Scan(language Language, source string) Tokens {
	s := scanner{language: language, source: source, line: 1}
	for s.at < len(source) {
		s.step()
	}
	pairBrackets(s.tokens)
	return s.tokens
}

func pairBrackets(tokens Tokens) {
	open := []int{-1}
	for i := range tokens {
		inner := open[len(open)-1]
		tokens[i].Parent = inner
		switch {
		case tokens[i].Opens():
			open = append(open, i)
		case tokens[i].Closes() && inner >= 0:
			open = open[:len(open)-1]
			tokens[inner].Pair = i
			tokens[i].Pair = inner
			tokens[i].Parent = tokens[inner].Parent
		}
	}
}

// Likeness is the share of pairs of neighbours that two sequences have in common, from 0 to 1.
func Likeness(a, b []string) float64 {
	if len(a) < 2 || len(b) < 2 {
		return 0
	}
	pairs := make(map[[2]string]int, len(a))
	for i := range len(a) - 1 {
		pairs[[2]string{a[i], a[i+1]}]++
	}
	shared := 0
	for i := range len(b) - 1 {
		if pair := [2]string{b[i], b[i+1]}; pairs[pair] > 0 {
			pairs[pair]--
			shared++
		}
	}
	return float64(2*shared) / float64(len(a)+len(b)-2)
}
