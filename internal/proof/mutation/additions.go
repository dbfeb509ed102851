package mutation

import (
	"slices"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// The operators here take out again what a change has added to old code. The old tests notice most other faults in
// such a line, so only these show whether any test needs the addition.

// dropOperand leaves out the side of an `&&` or `||` that is new, if the other side is old.
func dropOperand(file *source, i int) (mutant, bool) {
	left, right, found := sidesOf(file, i)
	if !found || file.IsNew(left) == file.IsNew(right) {
		return mutant{}, false
	}
	if file.IsNew(left) {
		return withoutSide(file, i, left), true
	}
	return withoutSide(file, i, right), true
}

// dropEntry leaves out the first of the entries that were added to an old list or table, or a new named argument.
func dropEntry(file *source, i int) (mutant, bool) {
	open := file.At(i).Parent
	if !startsEntry(file, i) {
		return mutant{}, false
	}
	if !isNamedArgument(file, i) && !opensLiteral(file, open) {
		return mutant{}, false
	}
	entries := file.Arguments(open)
	at := slices.IndexFunc(entries, func(entry syntax.Span) bool { return entry.From == i })
	isOld := func(entry syntax.Span) bool { return entry.Length() > 0 && !file.IsNew(entry) }
	if at < 0 || !file.IsNew(entries[at]) || at > 0 && !isOld(entries[at-1]) || !slices.ContainsFunc(entries, isOld) {
		return mutant{}, false
	}
	entry := entries[at]
	if file.Had(syntax.Span{From: i, To: i + 2}) && file.Is(i+1, ":", "=") { // only its value is new
		return mutant{}, false
	}
	return withoutEntry(file, entry), true
}

// dropArgument leaves out an argument that was added to an old call, in the languages where that would still run.
func dropArgument(file *source, i int) (mutant, bool) {
	open := file.At(i).Parent
	isDynamic := file.Language == lexer.Python || file.Language == lexer.JavaScript
	if !isDynamic || !file.Is(open, "(") || !startsEntry(file, i) {
		return mutant{}, false
	}
	isDefinition := file.Is(open-2, "def", "class", "function") || file.Is(file.Skip(open), "{")
	arguments := file.Arguments(open)
	at := slices.IndexFunc(arguments, func(argument syntax.Span) bool { return argument.From == i })
	if isDefinition || at < 0 || !file.IsNew(arguments[at]) || !file.IsAddedArgument(arguments[at]) {
		return mutant{}, false
	}
	return withoutEntry(file, arguments[at]), true
}

// dropStatement leaves out an assignment, or a bare jump, that was added to an old function.
func dropStatement(file *source, i int) (mutant, bool) {
	function := file.Named(i)
	if function == nil || file.IsNewFunction(function) || !startsStatement(file, i) {
		return mutant{}, false
	}
	statement := file.StatementAt(i)
	endsOldBlock := file.Is(i, "break") && !file.IsNew(file.LineAround(i-1)) // in a new block, it may only end a case
	if (file.Is(i, "return", "continue") || endsOldBlock) && statement.Length() == 1 {
		return leavingOut(file, statement, "this `"+file.At(i).Text+"` is left out"), true
	}
	if !overwrites(file, function, i) {
		return mutant{}, false
	}
	return leavingOut(file, statement, "this assignment is left out"), true
}

// overwrites recognises an assignment to something that exists, which the code after it can do without.
func overwrites(file *source, function *syntax.Function, i int) bool {
	end := i + 1
	for file.Is(end, ".", "[") {
		end = file.Skip(end)
		if file.Is(end-1, ".") {
			end++
		}
	}
	if file.Word(i) == "" || !file.Is(end, "=") {
		return false
	}
	isPythonName := file.Language == lexer.Python && end == i+1
	return !isPythonName || file.Has(syntax.Span{From: function.At, To: i}, file.At(i).Text)
}
