package mutation

import (
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// fixCondition makes a new `if` act as if it were not there: a new block is never entered, and an old one always.
// A test of the other side would notice the condition negated, though none checks this side.
func fixCondition(file *source, i int) (mutant, bool) {
	condition, found := conditionOf(file, i)
	block := blockOf(file, i)
	keyword := syntax.Span{From: i, To: i + 1}
	if !found || block.Length() == 0 || !file.IsNew(condition) && !file.IsNew(keyword) {
		return mutant{}, false
	}
	firstLine := file.At(block.From).Line
	switch {
	case file.run.Has(firstLine):
		m := fixedTo(file, condition, false)
		m.skips = file.rangeOf(block)
		return m, true
	case file.IsNew(file.StatementAt(block.From)): // coverage has said that no test enters it
		return mutant{}, false
	case file.Had(keyword): // it takes the place of another condition
		return mutant{}, false
	}
	return fixedTo(file, condition, true), true
}

// skipOtherSide serves where a new `if` has split an old `return` in two. Either side may be the addition, and the
// condition's own mutant has asked only about the first.
func skipOtherSide(file *source, i int) (mutant, bool) {
	function := file.Around(i)
	if !file.Is(i, "return") || !file.Had(syntax.Span{From: i, To: i + 1}) {
		return mutant{}, false
	}
	for keyword := i - 1; keyword > function.At; keyword-- {
		condition, found := conditionOf(file, keyword)
		if !found || !isOtherSide(file, keyword, i) {
			continue
		}
		firstSide := blockOf(file, keyword)
		if !file.IsNew(syntax.Span{From: keyword, To: keyword + 1}) || !file.run.Has(file.At(firstSide.From).Line) {
			break
		}
		m := fixedTo(file, condition, true)
		m.change = "the condition above is always true"
		return m, true
	}
	return mutant{}, false
}

// isOtherSide reports whether the statement at i comes right after the block of an `if`, with or without an `else`.
func isOtherSide(file *source, keyword, i int) bool {
	block := blockOf(file, keyword)
	next := block.To
	if file.Is(next, "}") {
		next++
	}
	if file.Is(next, "else") {
		next += 2 // with its brace or colon
	}
	return block.Length() > 0 && next == i
}

// fixChoice makes a conditional expression always take its last value, since coverage does not see its two sides.
func fixChoice(file *source, i int) (mutant, bool) {
	isSpaced := file.At(i-1).End < file.At(i).Start && file.At(i).End < file.At(i+1).Start
	var condition syntax.Span
	switch file.Language {
	case lexer.Python:
		if file.Is(i, "if") && !file.StartsLine(i) && file.Is(operandAfter(file, i).To, "else") {
			condition = operandAfter(file, i)
		}
	case lexer.JavaScript, lexer.Java:
		if file.Is(i, "?") && isSpaced && !file.Is(i+1, "extends", "super") {
			condition = operandBefore(file, i)
		}
	}
	isType := file.Language == lexer.JavaScript && file.Has(condition, "extends")
	if condition.Length() == 0 || isType || isLogical(file, condition.From-1) || !file.IsNew(condition) {
		return mutant{}, false
	}
	return fixedTo(file, condition, false), true
}

// fixAnswer makes a function that returns a new comparison always say no. Any test of either answer would notice it flipped.
func fixAnswer(file *source, i int) (mutant, bool) {
	if !file.Is(i, "==", "!=", "===", "!==") || !isBinary(file, i) {
		return mutant{}, false
	}
	comparison := syntax.Span{From: operandBefore(file, i).From, To: operandAfter(file, i).To}
	keyword := comparison.From - 1
	isWholeResult := file.Is(keyword, "return") && file.StatementAt(keyword).To == comparison.To
	if !isWholeResult || !file.IsNew(comparison) {
		return mutant{}, false
	}
	return fixedTo(file, comparison, false), true
}

// fixedTo still evaluates the condition, for what it does and binds.
func fixedTo(file *source, condition syntax.Span, outcome bool) mutant {
	m := mutant{Range: file.rangeOf(condition), change: "this condition is never true"}
	ending, pythonEnding := " && false", " and False"
	if outcome {
		m.change = "this condition is always true"
		ending, pythonEnding = " || true", " or True"
	}
	if file.Language == lexer.Python {
		ending = pythonEnding
	}
	m.replacement = "(" + file.textOf(condition) + ")" + ending
	return m
}

func negateCondition(file *source, i int) (mutant, bool) {
	condition, found := conditionOf(file, i)
	if !found {
		return mutant{}, false
	}
	not := "!"
	if file.Language == lexer.Python {
		not = "not "
	}
	replacement := not + "(" + file.textOf(condition) + ")"
	return mutant{Range: file.rangeOf(condition), replacement: replacement, change: "this condition is negated"}, true
}

// conditionOf returns the condition of the `if` statement at i, without its brackets.
func conditionOf(file *source, i int) (condition syntax.Span, found bool) {
	isStatement := file.StartsLine(i) && (file.Language != lexer.Python || file.At(i).Parent < 0) || file.Is(i-1, "else")
	if !file.Is(i, "if", "elif") || !isStatement {
		return syntax.Span{}, false
	}
	switch file.Language {
	case lexer.Python:
		condition = syntax.Span{From: i + 1, To: file.IndentedBlock(i).From - 1}
	case lexer.Go, lexer.Rust:
		condition = syntax.Span{From: i + 1, To: file.BraceAfter(i)}
	default:
		condition = file.Inside(i + 1)
	}
	return condition, condition.Length() > 0 && !file.Has(condition, ";", "let")
}
