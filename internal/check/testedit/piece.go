package testedit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// piece is some code without its comments and formatting.
type piece struct {
	doc *document
	// texts holds what counts of the code, and indexes the token that each text stands for.
	texts   []string
	indexes []int
}

func (u *unit) piece() piece {
	if u == nil {
		return piece{}
	}
	if u.origin != "" {
		return piece{doc: u.doc, texts: []string{u.name, u.origin}, indexes: []int{u.Start, u.End - 1}}
	}
	return u.doc.piece(u.indexes())
}

func (d *document) piece(indexes []int) piece {
	p := piece{doc: d}
	var indents []int
	for _, at := range indexes {
		if d.isFormatting(at) {
			continue
		}
		token := d.tokens[at]
		text := d.canonical(token)
		if examples := d.examples[at]; examples != nil {
			text = strings.Join(examples, "\n\n")
		}
		// In Python the depth of a line is a part of its meaning.
		if d.language == lexer.Python && token.Indent >= 0 && token.Parent < 0 && !token.Closes() && !d.tokens.Is(at-1, "\\") {
			for len(indents) > 0 && indents[len(indents)-1] >= token.Indent {
				indents = indents[:len(indents)-1]
			}
			indents = append(indents, token.Indent)
			text = strconv.Itoa(len(indents)) + "\t" + text
		}
		p.texts = append(p.texts, text)
		p.indexes = append(p.indexes, at)
	}
	return p
}

func (p piece) equal(other piece) bool { return slices.Equal(p.texts, other.texts) }

// isFormatting recognises the tokens that a formatter may add or drop.
func (d *document) isFormatting(at int) bool {
	t := d.tokens
	switch t[at].Text {
	case ";":
		return d.language != lexer.Rust
	case "\\":
		return d.language == lexer.Python
	case ",":
		return t.At(at+1).Closes() && !d.isLoneTuple(at)
	case "(", ")":
		return d.isOptionalBracket(min(at, t[at].Pair))
	}
	return d.isDocstring(at)
}

func (d *document) isLoneTuple(comma int) bool {
	open := d.tokens[comma].Parent
	return d.language == lexer.Python && d.tokens.Is(open, "(") && !d.isCall(open) && d.find(d.inside(open), ",") == comma
}

func (d *document) isCall(open int) bool {
	before := d.tokens.At(open - 1)
	return before.Closes() || before.Kind == lexer.Word && !d.tokens.Is(open-1, "assert", "return", "in", "not", "and", "or", "is")
}

// isOptionalBracket recognises the brackets around an arrow function's one parameter, and around a whole Python expression.
func (d *document) isOptionalBracket(open int) bool {
	t := d.tokens
	closer := t.At(open).Pair
	if open < 0 || closer < 0 {
		return false
	}
	if d.language == lexer.JavaScript {
		return closer == open+2 && t.Is(closer+1, "=>")
	}
	endsExpression := closer+1 == len(t) || t[closer+1].Indent >= 0 || t.Is(closer+1, ",")
	return d.language == lexer.Python && t[open].Parent < 0 && t.Is(open-1, "assert", "return", "=", ",") &&
		endsExpression && closer > open+1 && d.find(d.inside(open), ",", "for") < 0
}

// canonical makes the choice of quotes and of line endings no difference.
func (d *document) canonical(token lexer.Token) string {
	text := strings.ReplaceAll(token.Text, "\r", "")
	if token.Kind == lexer.Directive {
		return strings.Join(strings.Fields(text), " ")
	}
	hasTwoQuotes := slices.Contains([]lexer.Language{lexer.Python, lexer.JavaScript, lexer.Ruby, lexer.PHP}, d.language)
	quote := strings.IndexAny(text, `"'`)
	if token.Kind != lexer.String || !hasTwoQuotes || quote < 0 || strings.ContainsAny(text[:1], "`/<") {
		return text
	}
	content := strings.ReplaceAll(token.Content(), "\r", "")
	content = strings.ReplaceAll(strings.ReplaceAll(content, `\'`, `'`), `\"`, `"`)
	return text[:quote] + `"` + content + `"`
}

// words lists the identifiers that a piece uses. A string can name a fixture or a data provider, so its words count too.
func (p piece) words() []string {
	var words []string
	for _, at := range p.indexes {
		token := p.doc.tokens[at]
		switch {
		case token.Kind == lexer.Word:
			words = append(words, token.Text)
		case token.Kind == lexer.Directive, len(token.Holes) > 0:
			words = append(words, strings.FieldsFunc(token.Text, isSeparator)...)
		case token.Kind == lexer.String && p.doc.language != lexer.Go && p.doc.language != lexer.JavaScript:
			words = append(words, token.Content())
		}
	}
	return words
}

func isSeparator(c rune) bool {
	return c != '_' && c < 0x80 && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
}

// literals lists the contents of a piece's strings.
func (p piece) literals() []string {
	var literals []string
	for _, at := range p.indexes {
		if token := p.doc.tokens[at]; token.Kind == lexer.String || token.Kind == lexer.Directive {
			literals = append(literals, token.Content())
		}
	}
	return literals
}

// lines returns the lines of the file that hold the piece.
func (p piece) lines() string {
	if len(p.indexes) == 0 {
		return ""
	}
	all := strings.Split(p.doc.source, "\n")
	var out strings.Builder
	next := 1
	for _, at := range p.indexes {
		token := p.doc.tokens[at]
		for next = max(next, token.Line); next <= token.EndLine(); next++ {
			out.WriteString(strings.TrimSuffix(all[next-1], "\r") + "\n")
		}
	}
	return out.String()
}
