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

// IsAddedArgument reports whether an old call has gained an argument, and is otherwise as it was.
func (f File) IsAddedArgument(argument syntax.Span) bool {
	open := f.At(argument.From).Parent
	was := f.replaced[f.At(argument.From).Line]
	if was == nil || !f.IsCall(open-1) || f.IsNew(syntax.Span{From: open - 1, To: open}) {
		return false
	}
	others := slices.DeleteFunc(f.Arguments(open), func(other syntax.Span) bool { return other == argument })
	isSame := func(now, then syntax.Span) bool { return f.Text(now) == was.old.Text(then) }
	for at := range was.old.Tokens {
		if was.old.IsCall(at) && was.old.Word(at) == f.Word(open-1) && slices.EqualFunc(others, was.old.Arguments(at+1), isSame) {
			return true
		}
	}
	return false
}

// IsOldWith reports whether the lines of a piece of code would be as they were, if only the kept part of it stood there.
func (f File) IsOldWith(s, kept syntax.Span) bool {
	first := f.At(s.From).Line
	was := f.replaced[first]
	if was == nil || !f.IsNew(s) {
		return false
	}
	before := comparableCode(f.Code, syntax.Span{From: lineOf(f.Code, first).From, To: s.From})
	after := comparableCode(f.Code, syntax.Span{From: s.To, To: lineOf(f.Code, f.At(s.To-1).Line).To})
	rest := before + comparableCode(f.Code, kept) + after
	if rest == "" { // it has its lines to itself, so it continues the one above
		return f.replaced[f.At(s.From-1).Line] == nil && len(was.lines) == 0
	}
	return was.hasLine(rest)
}

// OldConstant returns what stood in place of the constant at i, if nothing else in its line has changed.
func (f File) OldConstant(i int) (written string, found bool) {
	if !f.IsConstant(i) {
		return "", false
	}
	old, at, found := f.oldToken(i)
	return old.At(at).Text, found && old.IsConstant(at)
}

// OldName returns the name that stood in place of the one at i, if nothing else in its line has changed, and if the
// other uses of that name are still there. They would be gone after a rename.
func (f File) OldName(i int) (name string, found bool) {
	old, at, found := f.oldToken(i)
	if !found || f.Word(i) == "" || old.Word(at) == "" || old.IsConstant(at) {
		return "", false
	}
	name = old.Word(at)
	usesLeft := countWord(f.Code, name)
	return name, usesLeft > 0 && usesLeft >= countWord(old, name)-1
}

func countWord(code syntax.Code, word string) int {
	count := 0
	for i := range code.Tokens {
		if code.Word(i) == word {
			count++
		}
	}
	return count
}

// oldToken finds the token that the one at i has replaced, if nothing else in its line has changed.
func (f File) oldToken(i int) (old syntax.Code, at int, found bool) {
	was := f.replaced[f.At(i).Line]
	if was == nil {
		return syntax.Code{}, 0, false
	}
	line := lineOf(f.Code, f.At(i).Line)
	before := comparableCode(f.Code, syntax.Span{From: line.From, To: i})
	after := comparableCode(f.Code, syntax.Span{From: i + 1, To: line.To})
	if before == "" || f.Had(line) { // a value that stands alone may be any other's neighbour
		return syntax.Code{}, 0, false
	}
	for _, removed := range was.lines {
		if !strings.HasPrefix(removed.code, before) || !strings.HasSuffix(removed.code, after) {
			continue
		}
		oldLine := lineOf(was.old, removed.number)
		at = oldLine.From + i - line.From
		if oldLine.Holds(at) && before+comparableToken(was.old, at)+after == removed.code {
			return was.old, at, true
		}
	}
	return syntax.Code{}, 0, false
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
