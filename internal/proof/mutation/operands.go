package mutation

import (
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// dropNewSide leaves out one side of a new `&&` or `||`. A test of either side would notice the two swapped, so this asks more.
// It keeps the left side, which often only guards the right, unless that is the one on the operator's line.
func dropNewSide(file *source, i int) (mutant, bool) {
	left, right, found := sidesOf(file, i)
	if !found || !file.IsNew(left) || !file.IsNew(right) {
		return mutant{}, false
	}
	if file.StartsLine(right.From) {
		return withoutSide(file, i, left), true
	}
	return withoutSide(file, i, right), true
}

// sidesOf returns what the `&&` or `||` at i joins.
func sidesOf(file *source, i int) (left, right syntax.Span, found bool) {
	if !isLogical(file, i) || !isBinary(file, i) {
		return left, right, false
	}
	left = operandBefore(file, i)
	right = operandAfter(file, i)
	if file.Is(i, "||", "or") { // `&&` binds more tightly
		for left.Length() > 0 && file.Is(left.From-1, "&&", "and") {
			left.From = operandBefore(file, left.From-1).From
		}
		for right.Length() > 0 && file.Is(right.To, "&&", "and") {
			right.To = operandAfter(file, right.To).To
		}
	}
	return left, right, left.Length() > 0 && right.Length() > 0 && !isCutOff(file, left)
}

// isCutOff reports whether an operand starts on an earlier line than the span does.
func isCutOff(file *source, operand syntax.Span) bool {
	before := file.At(operand.From - 1)
	return before.Kind == lexer.Punct && !before.Opens() && !before.Closes() && !endsOperand(file, operand.From-1)
}

func withoutSide(file *source, operator int, side syntax.Span) mutant {
	m := mutant{change: file.quote(side) + " is left out"}
	switch {
	case file.Language == lexer.Go: // its names must stay in use
		neutral := map[string]string{"&&": "true || ", "||": "false && "}[file.At(operator).Text]
		m.Range = file.rangeOf(side)
		m.replacement = "(" + neutral + file.textOf(side) + ")"
	case side.From < operator:
		m.Range = lexer.Range{Start: file.At(side.From).Start, End: file.At(operator + 1).Start}
	default:
		m.Range = lexer.Range{Start: file.At(operator - 1).End, End: file.At(side.To - 1).End}
	}
	return m
}

func isLogical(file *source, i int) bool {
	if file.Language == lexer.Python {
		return file.Is(i, "and", "or")
	}
	return file.Is(i, "&&", "||")
}

// endsOperand recognises a token that binds less tightly than `&&` and `||`, or is one of them.
func endsOperand(file *source, i int) bool {
	if file.Language == lexer.Python && file.Is(i, "lambda", "assert") {
		return true
	}
	if file.Is(i, "for", "case") && !file.IsMember(i) {
		return true
	}
	return isLogical(file, i) || file.Is(i, "?", ":", ",", ";", "=", ":=", "=>", "return", "yield", "if", "elif", "else", "while")
}

func operandAfter(file *source, operator int) syntax.Span {
	opensBlocks := file.Language == lexer.Go || file.Language == lexer.Rust
	end := operator + 1
	for end < len(file.Tokens) && !file.At(end).Closes() && !endsOperand(file, end) {
		isFirst := end == operator+1
		if !isFirst && (file.StartsLine(end) && !file.Is(end, ".", "?.") || opensBlocks && file.Is(end, "{")) {
			break
		}
		end = file.Skip(end)
	}
	return file.whole(syntax.Span{From: operator + 1, To: min(end, len(file.Tokens))})
}

func operandBefore(file *source, operator int) syntax.Span {
	start := operator
	for start > 0 && !file.At(start-1).Opens() && !endsOperand(file, start-1) {
		start--
		if file.At(start).Closes() {
			start = max(file.At(start).Pair, 0)
		}
		if file.StartsLine(start) && !file.Is(start, ".", "?.") {
			break
		}
	}
	return syntax.Span{From: start, To: operator}
}

// whole returns an empty span for an operand that a line break has cut in two.
func (file *source) whole(operand syntax.Span) syntax.Span {
	last := file.At(operand.To - 1)
	if last.Kind == lexer.Punct && !last.Closes() {
		return syntax.Span{}
	}
	return operand
}
