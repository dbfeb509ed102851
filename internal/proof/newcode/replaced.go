package newcode

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// replaced is the code that one hunk took away.
type replaced struct {
	old   syntax.Code
	lines []codeLine
	// code is all of the lines, joined.
	code string
}

func (r *replaced) hasLine(code string) bool {
	return slices.ContainsFunc(r.lines, func(line codeLine) bool { return line.code == code })
}

// IsNew reports whether a piece of code is on a new line, and is not just kept from the lines that this one replaces.
func (f File) IsNew(s syntax.Span) bool {
	first, _ := slices.BinarySearch(f.Lines, f.At(s.From).Line)
	isOnNewLine := first < len(f.Lines) && f.Lines[first] <= f.At(s.To-1).Line
	return isOnNewLine && !f.Had(s)
}

// IsNewFunction reports whether the change adds a function, and does not only edit it.
func (f File) IsNewFunction(function *syntax.Function) bool {
	return f.IsNew(syntax.Span{From: function.At, To: function.At + 1})
}

// Had reports whether a piece of code stood in the lines that its own have replaced.
func (f File) Had(s syntax.Span) bool {
	was := f.replaced[f.At(s.From).Line]
	return was != nil && strings.Contains(" "+was.code, " "+comparableCode(f.Code, s))
}

// OldConstant returns what stood in place of the constant at i, if nothing else in its line has changed.
func (f File) OldConstant(i int) (written string, found bool) {
	was := f.replaced[f.At(i).Line]
	if was == nil || !f.IsConstant(i) {
		return "", false
	}
	line := lineOf(f.Code, f.At(i).Line)
	before := comparableCode(f.Code, syntax.Span{From: line.From, To: i})
	after := comparableCode(f.Code, syntax.Span{From: i + 1, To: line.To})
	if before == "" || f.Had(line) { // a constant that stands alone may be any other's neighbour
		return "", false
	}
	for _, removed := range was.lines {
		if !strings.HasPrefix(removed.code, before) || !strings.HasSuffix(removed.code, after) {
			continue
		}
		old := lineOf(was.old, removed.number)
		at := old.From + i - line.From
		if old.Holds(at) && was.old.IsConstant(at) && before+comparableToken(was.old, at)+after == removed.code {
			return was.old.At(at).Text, true
		}
	}
	return "", false
}

func lineOf(code syntax.Code, number int) syntax.Span {
	firstOf := func(number int) int {
		at, _ := slices.BinarySearchFunc(code.Tokens, number, func(token lexer.Token, number int) int { return token.Line - number })
		return at
	}
	return syntax.Span{From: firstOf(number), To: firstOf(number + 1)}
}

func comparableCode(code syntax.Code, s syntax.Span) string {
	var written strings.Builder
	for i := s.From; i < s.To; i++ {
		written.WriteString(comparableToken(code, i))
	}
	return written.String()
}
