package mutation

import (
	"slices"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// An operator returns its mutant of the token at i, if it has one. It fills in what is replaced, with what, and the wording.
type operator func(file *source, i int) (mutant, bool)

// operators come in the order of what their survivors are worth: a missed boundary first, if it is a new one.
var operators = []operator{
	moveNewBoundary,
	unwrap,
	dropMethod,
	dropOperand,
	dropEntry,
	dropArgument,
	restoreConstant,
	restoreVariable,
	moveBoundary,
	dropNewSide,
	swap(map[string]string{"&&": "||", "||": "&&", "and": "or", "or": "and"}),
	fixCondition,
	skipOtherSide,
	fixChoice,
	fixAnswer,
	swap(map[string]string{"==": "!=", "!=": "==", "===": "!==", "!==": "==="}),
	swap(map[string]string{"+": "-", "-": "+", "*": "/", "/": "*", "%": "*"}),
	negateCondition,
	flipResult,
	dropCall,
	dropStatement,
	stopLoop,
	dropLastEntry,
}

// onData are the operators for a line that coverage has no word for, or that lies outside any function.
var onData = []operator{unwrap, dropMethod, dropOperand, dropEntry, dropArgument, restoreConstant, fixChoice}

func mutantOn(file *source, line syntax.Span, arid []bool) (mutant, bool) {
	var anywhere, inFunction []int
	for i := line.From; i < line.To; i++ {
		if arid[i] {
			continue
		}
		anywhere = append(anywhere, i)
		if file.Around(i) != nil && file.run.Has(file.At(i).Line) {
			inFunction = append(inFunction, i)
		}
	}
	if len(inFunction) > 0 {
		return firstMutant(file, operators, inFunction)
	}
	return firstMutant(file, onData, anywhere)
}

func firstMutant(file *source, operators []operator, tokens []int) (mutant, bool) {
	for rank, mutate := range operators {
		for _, i := range tokens {
			if m, found := mutate(file, i); found {
				m.file = file.File
				m.line = file.At(i).Line
				m.function = file.Named(i)
				m.rank = rank
				return m, true
			}
		}
	}
	return mutant{}, false
}

func replacing(token lexer.Token, replacement string) mutant {
	return mutant{Range: token.Range, replacement: replacement, change: "this `" + token.Text + "` becomes `" + replacement + "`"}
}

func swap(replacements map[string]string) operator {
	return func(file *source, i int) (mutant, bool) {
		token := file.At(i)
		replacement, found := replacements[token.Text]
		isKeyword := token.Kind == lexer.Word
		if !found || isKeyword && file.Language != lexer.Python || !isBinary(file, i) || changesNothing(file, i) {
			return mutant{}, false
		}
		return replacing(token, replacement), true
	}
}

var moveBoundary = swap(map[string]string{">": ">=", ">=": ">", "<": "<=", "<=": "<"})

func moveNewBoundary(file *source, i int) (mutant, bool) {
	m, found := moveBoundary(file, i)
	return m, found && file.IsNew(syntax.Span{From: i - 1, To: i + 2})
}

// isBinary tells an operator between two values from a sign, a pointer, a type's bracket or a part of a longer operator.
func isBinary(file *source, i int) bool {
	before, token, after := file.At(i-1), file.At(i), file.At(i+1)
	followsValue := before.Closes() || before.Kind != lexer.Punct && !file.Is(i-1, "return", "case", "in", "yield", "if", "else", "lambda")
	if !followsValue || file.Is(i-1, "}") {
		return false
	}
	if len(token.Text) > 1 {
		return true
	}
	isSpaced := before.End < token.Start && token.End < after.Start
	isUpdate := file.Is(i, "+", "-") && after.Text == "=" && token.End == after.Start
	hasNoGenerics := file.Language == lexer.Go || file.Language == lexer.Python
	isTight := before.End == token.Start && token.End == after.Start && after.Kind != lexer.Punct
	return isSpaced || isUpdate || isTight && (after.Kind == lexer.Number || hasNoGenerics && !file.Is(i, "*"))
}

// changesNothing recognises the swaps that no test could tell from the original, or that could not build.
func changesNothing(file *source, i int) bool {
	line := file.LineAround(i)
	switch {
	case file.Is(i, "+", "%", "*"):
		return slices.ContainsFunc(file.Tokens[line.From:line.To], func(token lexer.Token) bool { return token.Kind == lexer.String })
	case file.Is(i, ">") && file.Is(i+1, "0"):
		return file.Has(line, "len", "length", "size")
	case file.Is(i, "<", ">", "<=", ">="):
		return picksAnOperand(file, i)
	}
	return false
}

// picksAnOperand recognises a minimum or a maximum, as in `if a > b { b = a }`, where the boundary makes no difference.
func picksAnOperand(file *source, i int) bool {
	left, right := file.At(i-1).Text, file.At(i+1).Text
	next := i + 2
	for file.Is(next, ")", "{", ":", "?") {
		next++
	}
	if file.Reads(next, left, "=", right) || file.Reads(next, right, "=", left) {
		return true
	}
	if file.Is(next, "return") {
		next++
	}
	isWholeResult := file.Is(next+1, ";", "}", ":") || file.StartsLine(next+1)
	return next > i+2 && isWholeResult && file.Is(next, left, right) && !file.Is(i-2, ".")
}

func flipResult(file *source, i int) (mutant, bool) {
	opposite := map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}[file.At(i).Text]
	return replacing(file.At(i), opposite), opposite != "" && file.Is(i-1, "return")
}

// dropCall removes a call that stands alone on its line, and so is made for its effect.
func dropCall(file *source, i int) (mutant, bool) {
	open := i + 1
	for file.Is(open, ".") {
		open += 2
	}
	end := file.Skip(open)
	endsThere := file.Is(end, ";") || file.StartsLine(end) && !file.Is(end, ".", "?.") && file.Language != lexer.Rust ||
		end == len(file.Tokens)
	isKeyword := file.Is(i, "if", "for", "while", "switch", "return", "super", "panic", "yield", "raise", "throw")
	if !startsStatement(file, i) || file.Word(i) == "" || isKeyword || !file.Is(open, "(") || !endsThere {
		return mutant{}, false
	}
	return leavingOut(file, syntax.Span{From: i, To: end}, "this call is left out"), true
}

func startsStatement(file *source, i int) bool {
	if file.Language == lexer.Python {
		return file.StartsLine(i) && file.At(i).Parent < 0
	}
	return file.StartsLine(i) && !file.Is(file.At(i).Parent, "(", "[") && !file.Is(i-1, ",", "=", "=>", ":", "?", "&&", "||")
}

func leavingOut(file *source, statement syntax.Span, change string) mutant {
	m := mutant{Range: file.rangeOf(statement), change: change}
	switch file.Language {
	case lexer.Python:
		m.replacement = "pass"
	case lexer.Go: // its names must stay in use
		m.replacement = "if false { " + file.textOf(statement) + " }"
	}
	return m
}
