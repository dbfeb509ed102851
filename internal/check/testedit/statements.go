package testedit

import (
	"github.com/zl/zl/internal/check/lexer"
)

// statements splits a range of tokens. Annotations stay with what they annotate.
func (d *document) statements(within lexer.Range) []lexer.Range {
	var found []lexer.Range
	for start := within.Start; start < within.End; {
		end := min(d.statementEnd(d.afterAnnotations(start, within.End), within.End), within.End)
		found = append(found, lexer.Range{Start: start, End: end})
		start = end
	}
	return found
}

func (d *document) byIndentation() bool {
	return d.language == lexer.Python || d.language == lexer.Ruby
}

// afterAnnotations skips decorators, attributes and directives.
func (d *document) afterAnnotations(at, limit int) int {
	t := d.tokens
	for at < limit {
		switch {
		case t[at].Kind == lexer.Directive && d.language == lexer.PHP:
			at++
		case t.Is(at, "#") && t.Is(at+1, "["):
			at = t.Skip(at + 1)
		case t.Is(at, "[") && d.language == lexer.CSharp:
			at = t.Skip(at)
		case t.Is(at, "@") && d.language != lexer.Ruby:
			at += 2
			for t.Is(at, ".") {
				at += 2
			}
			if t.Is(at, "(") {
				at = t.Skip(at)
			}
		default:
			return at
		}
	}
	return limit
}

func (d *document) statementEnd(start, limit int) int {
	t := d.tokens
	for at := t.Skip(start); at < limit; at = t.Skip(at) {
		if d.byIndentation() {
			continues := t[at].Indent < 0 || t[at].Indent > t[start].Indent || t.Is(at-1, "\\") ||
				t.Is(at, "end", "else", "elif", "elsif", "except", "finally", "rescue", "ensure")
			if !continues {
				return at
			}
			continue
		}
		if t.Is(at-1, ";") && !t.Is(start, "for", "if") || d.startsStatement(at) {
			return at
		}
	}
	return limit
}

// startsStatement reports whether a token starts a statement although no semicolon precedes it.
func (d *document) startsStatement(at int) bool {
	t := d.tokens
	if t.Is(at, "else", "catch", "finally", "from", "extends", "implements", "throws", "where") {
		return false
	}
	canStart := t[at].Kind != lexer.Punct || t.Is(at, "@", "#") || t.Is(at, "[") && d.language != lexer.Go
	afterBlock := t.Is(at-1, "}") || t[at-1].Kind == lexer.Directive
	switch d.language {
	case lexer.Go, lexer.JavaScript, lexer.Kotlin:
		canEnd := t[at-1].Kind != lexer.Punct || t[at-1].Closes() || t.Is(at-1, "++", "--", ">", ";")
		return t[at].Indent >= 0 && canStart && canEnd
	}
	return afterBlock && canStart
}

// find returns the index of the first of some tokens in a range, outside brackets, or -1.
func (d *document) find(within lexer.Range, texts ...string) int {
	for at := within.Start; at < within.End; at = d.tokens.Skip(at) {
		if d.tokens.Is(at, texts...) {
			return at
		}
	}
	return -1
}

// inside returns what a bracket encloses.
func (d *document) inside(open int) lexer.Range {
	return lexer.Range{Start: open + 1, End: max(d.tokens.At(open).Pair, open+1)}
}

// block returns the body of a class, a module or a loop.
func (d *document) block(statement lexer.Range) lexer.Range {
	if !d.byIndentation() {
		if open := d.find(statement, "{"); open >= 0 {
			return d.inside(open)
		}
		return lexer.Range{}
	}
	end := statement.End
	if d.tokens.Is(end-1, "end") {
		end--
	}
	for at := d.tokens.Skip(statement.Start); at < end; at = d.tokens.Skip(at) {
		if d.tokens[at].Indent >= 0 {
			return lexer.Range{Start: at, End: end}
		}
	}
	return lexer.Range{}
}

// mentions reports whether one of some tokens is anywhere in a range.
func (d *document) mentions(within lexer.Range, texts ...string) bool {
	for at := within.Start; at < within.End; at++ {
		if d.tokens.Is(at, texts...) {
			return true
		}
	}
	return false
}
