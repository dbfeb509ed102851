package mutation

import (
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// source is a changed file, with what the tests do to its new lines.
type source struct {
	*newcode.File
	// A line is in neither set if coverage has no word for it, as for a table outside any function.
	run, notRun proof.Lines
}

func (file *source) rangeOf(s syntax.Span) lexer.Range {
	return lexer.Range{Start: file.At(s.From).Start, End: file.At(s.To - 1).End}
}

func (file *source) textOf(s syntax.Span) string {
	place := file.rangeOf(s)
	return file.Content[place.Start:place.End]
}

func (file *source) quote(s syntax.Span) string { return quote(file.textOf(s)) }

// quote writes code for a sentence.
func quote(code string) string {
	const longest = 60
	return "`" + text.Clip(strings.Join(strings.Fields(code), " "), longest) + "`"
}

// indentOf returns what stands before the first token of a line.
func indentOf(content string, first lexer.Token) string {
	return content[strings.LastIndexByte(content[:first.Start], '\n')+1 : first.Start]
}
