// Package syntax finds as much of a source file's structure as the proofs need: its tokens, comments and functions.
// It works from tokens and needs no cgo, so every build of zl finds the same in the same file. It accepts any text.
package syntax

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// reach bounds each search for the end of something, so that no text takes time that grows with its square.
const reach = 400

// Knows reports whether the structure of a file can be found.
func Knows(name string) bool {
	return slices.Contains([]lexer.Language{lexer.Go, lexer.Python, lexer.JavaScript, lexer.Java, lexer.Rust}, lexer.LanguageOf(name))
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// Span holds indexes of tokens. It includes From, and not To.
type Span struct{ From, To int }

// Holds reports whether a token is in the span.
func (s Span) Holds(i int) bool { return s.From <= i && i < s.To }

// Length counts the span's tokens.
func (s Span) Length() int { return s.To - s.From }

// Comment is what one line of a file has in comments, with their marks.
type Comment struct {
	Line int
	Text string
	// Next is the index of the token after it.
	Next int
}

// Code is a file's tokens, with its comments set apart.
type Code struct {
	lexer.Tokens
	Language lexer.Language
	Comments []Comment
}

// Scan cuts a text up.
func Scan(language lexer.Language, content string) Code {
	c := Code{Language: language, Tokens: withoutDirectives(lexer.Scan(language, content))}
	end, line := 0, 1
	for i := 0; i <= len(c.Tokens); i++ {
		gap := content[end:]
		if i < len(c.Tokens) {
			gap = content[end:c.Tokens[i].Start]
		}
		c.addComments(gap, line, i)
		end, line = c.At(i).End, c.At(i).EndLine()
	}
	return c
}

func (c *Code) addComments(gap string, line, next int) {
	if !strings.ContainsAny(gap, "/#") {
		return
	}
	for part := range strings.Lines(gap) {
		part = strings.TrimSpace(part)
		if part != "" {
			c.Comments = append(c.Comments, Comment{Line: line, Text: part, Next: next})
		}
		line++
	}
}

// withoutDirectives drops the comments that the lexer keeps as tokens, and reuses the memory of tokens.
func withoutDirectives(tokens lexer.Tokens) lexer.Tokens {
	isDirective := func(t lexer.Token) bool { return t.Kind == lexer.Directive }
	if !slices.ContainsFunc(tokens, isDirective) {
		return tokens
	}
	movedTo := make([]int, len(tokens)+1) // shifted by one, for the index -1
	movedTo[0] = -1
	count := 0
	for i, token := range tokens {
		movedTo[i+1] = count
		if !isDirective(token) {
			count++
		}
	}
	tokens = slices.DeleteFunc(tokens, isDirective)
	for i := range tokens {
		tokens[i].Pair = movedTo[tokens[i].Pair+1]
		tokens[i].Parent = movedTo[tokens[i].Parent+1]
	}
	return tokens
}

// Reads reports whether the tokens from i on have these texts.
func (c *Code) Reads(i int, texts ...string) bool {
	for offset, text := range texts {
		if !c.Is(i+offset, text) {
			return false
		}
	}
	return true
}

// Word returns the name at i, or "".
func (c *Code) Word(i int) string {
	if i < 0 || i >= len(c.Tokens) || c.Tokens[i].Kind != lexer.Word {
		return ""
	}
	return c.Tokens[i].Text
}

// Value returns a token's text, and a string's without its quotes.
func (c *Code) Value(i int) string { return c.At(i).Content() }

// IsString reports whether the token at i is a string.
func (c *Code) IsString(i int) bool { return c.At(i).Kind == lexer.String }

// IsMember reports whether the name at i is selected from something.
func (c *Code) IsMember(i int) bool { return c.Is(i-1, ".", "?.", "::") }

// IsCall reports whether the name at i is called.
func (c *Code) IsCall(i int) bool { return c.Word(i) != "" && c.Is(i+1, "(") }

// IsConstant reports whether the token at i is a value by itself.
func (c *Code) IsConstant(i int) bool {
	token := c.At(i)
	return token.Kind == lexer.Number || token.Kind == lexer.String && len(token.Holes) == 0 ||
		oneOf(token.Text, "true", "false", "True", "False", "nil", "null", "None", "undefined")
}

// OnlyConstants reports whether a span has nothing but constants and punctuation.
func (c *Code) OnlyConstants(s Span) bool {
	for i := s.From; i < s.To; i++ {
		if c.At(i).Kind != lexer.Punct && !c.IsConstant(i) {
			return false
		}
	}
	return true
}

// Inside returns what the bracket at open encloses.
func (c *Code) Inside(open int) Span {
	return Span{From: open + 1, To: max(open+1, c.At(open).Pair)}
}

// Split cuts a span at each separator that no bracket within it encloses.
func (c *Code) Split(s Span, separators ...string) []Span {
	var parts []Span
	start := s.From
	for i := s.From; i < s.To; i = c.Skip(i) {
		if c.Is(i, separators...) {
			parts = append(parts, Span{From: start, To: i})
			start = i + 1
		}
	}
	if start < s.To {
		parts = append(parts, Span{From: start, To: s.To})
	}
	return parts
}

// Arguments returns the parts of what the bracket at open encloses.
func (c *Code) Arguments(open int) []Span { return c.Split(c.Inside(open), ",") }

// Text writes a span so that a formatter's choices of quotes, semicolons, last commas and line breaks do not show.
func (c *Code) Text(s Span) string {
	var parts []string
	for i := s.From; i < s.To; i++ {
		switch {
		case c.IsString(i):
			parts = append(parts, `"`+c.Value(i)+`"`)
		case c.Is(i, ";"), c.Is(i, ",") && c.At(i+1).Closes():
		default:
			parts = append(parts, c.At(i).Text)
		}
	}
	return strings.Join(parts, " ")
}

// Find returns the index of the first token of a span that has one of the texts, or -1.
func (c *Code) Find(s Span, texts ...string) int {
	for i := max(s.From, 0); i < s.To; i++ {
		if c.Is(i, texts...) {
			return i
		}
	}
	return -1
}

// Has reports whether a span has a token with one of the texts.
func (c *Code) Has(s Span, texts ...string) bool { return c.Find(s, texts...) >= 0 }

// Whole spans every token.
func (c *Code) Whole() Span { return Span{To: len(c.Tokens)} }

// StartsLine reports whether the token at i is the first of a line that continues no other.
func (c *Code) StartsLine(i int) bool { return c.At(i).Indent >= 0 && !c.Is(i-1, `\`) }

// LineAround returns the tokens of the line that i is on. Where a call is broken over lines, it takes in the call's start.
func (c *Code) LineAround(i int) Span {
	from, to := i, i+1
	parent := c.At(i).Parent
	if c.Is(parent, "(", "[") && i-parent < reach {
		from = parent
	}
	for from > 0 && i-from < reach && !c.StartsLine(from) {
		from--
	}
	for to < len(c.Tokens) && to-i < reach && !c.StartsLine(to) {
		to++
	}
	return Span{From: from, To: to}
}

// StatementAt returns the simple statement or expression that starts at i.
func (c *Code) StatementAt(i int) Span {
	end := c.Skip(i)
	for steps := 0; end < len(c.Tokens) && steps < reach; steps++ {
		continues := c.Is(end, ".", "?.", "?", ":", "&&", "||") || c.Is(end-1, ".", "=", "=>", "?", "&&", "||", "+", ",")
		if c.At(end).Closes() || c.Is(end, ";") || c.StartsLine(end) && !continues {
			break
		}
		end = c.Skip(end)
	}
	return Span{From: i, To: min(end, len(c.Tokens))}
}

// IndentedBlock returns the body of the Python statement whose header starts at keyword.
func (c *Code) IndentedBlock(keyword int) Span {
	colon := keyword
	for colon < len(c.Tokens) && !c.Is(colon, ":") && (colon == keyword || !c.StartsLine(colon)) {
		colon = c.Skip(colon)
	}
	if !c.Is(colon, ":") {
		return Span{From: colon, To: colon}
	}
	indent := c.At(c.LineAround(keyword).From).Indent
	end := colon + 1
	for end < len(c.Tokens) && (!c.StartsLine(end) || c.At(end).Indent > indent) {
		end = c.Skip(end)
	}
	return Span{From: colon + 1, To: end}
}

// CommentsIn returns the comments within a block, and those on its last line.
func (c *Code) CommentsIn(s Span) string {
	first, _ := slices.BinarySearchFunc(c.Comments, s.From, func(found Comment, next int) int { return found.Next - next })
	var texts []string
	for _, found := range c.Comments[first:] {
		// In Python, a comment below the last line may belong to what follows.
		isBelow := c.Language == lexer.Python && found.Next == s.To && found.Line > c.At(s.To-1).EndLine()
		if found.Next > s.To || isBelow {
			break
		}
		texts = append(texts, found.Text)
	}
	return strings.Join(texts, "\n")
}
