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
	if !isLogical(file, i) || !isBinary(file, i) {
		return mutant{}, false
	}
	left := operandBefore(file, i)
	right := operandAfter(file, i)
	if left.Length() == 0 || right.Length() == 0 || file.IsNew(left) == file.IsNew(right) {
		return mutant{}, false
	}
	added := right
	dropped := lexer.Range{Start: file.At(i - 1).End, End: file.At(right.To - 1).End}
	if file.IsNew(left) {
		added = left
		dropped = lexer.Range{Start: file.At(left.From).Start, End: file.At(right.From).Start}
	}
	m := mutant{Range: dropped, change: file.quote(added) + " is left out"}
	if file.Language == lexer.Go { // its names must stay in use
		neutral := map[string]string{"&&": "true || ", "||": "false && "}[file.At(i).Text]
		m.Range = file.rangeOf(added)
		m.replacement = "(" + neutral + file.textOf(added) + ")"
	}
	return m, true
}

func isLogical(file *source, i int) bool {
	if file.Language == lexer.Python {
		return file.Is(i, "and", "or")
	}
	return file.Is(i, "&&", "||")
}

// endsOperand recognises a token that binds less tightly than `&&` and `||`, or is one of them.
func endsOperand(file *source, i int) bool {
	if file.Language == lexer.Python && file.Is(i, "for", "lambda", "assert") {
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

// dropEntry leaves out the first of the entries that were added to an old list or table, or a new named argument.
func dropEntry(file *source, i int) (mutant, bool) {
	open := file.At(i).Parent
	if !startsEntry(file, i) {
		return mutant{}, false
	}
	isNamedArgument := file.Language == lexer.Python && file.Is(i+1, "=") && file.IsCall(open-1) && !file.Is(open-2, "def", "class")
	if !isNamedArgument && !opensLiteral(file, open) {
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

// startsEntry reports whether the token at i is the first of one of the parts that a bracket encloses.
func startsEntry(file *source, i int) bool {
	open := file.At(i).Parent
	followsSeparator := i-1 == open || file.Is(i-1, ",")
	return open >= 0 && followsSeparator && !file.At(i).Closes()
}

func withoutEntry(file *source, entry syntax.Span) mutant {
	dropped := file.rangeOf(entry)
	if file.Is(entry.To, ",") {
		dropped.End = file.At(entry.To).End
	}
	return mutant{Range: dropped, change: file.quote(entry) + " is left out"}
}

// opensLiteral tells the bracket of a list or a table from that of a block, a call, an index or a type.
func opensLiteral(file *source, open int) bool {
	switch {
	case file.Language == lexer.Go: // gofmt puts a space before a block, and none after a literal's type
		followsType := file.At(open-1).End == file.At(open).Start && !file.Is(open-1, "struct", "interface")
		return file.Is(open, "{") && followsType
	case file.Language == lexer.Java:
		return file.Is(open, "{") && file.Is(open-1, "=", "]")
	case file.Is(open, "(") && file.Language != lexer.Python:
		return false
	case file.Is(open-1, "=", "return", "in", "of"):
		return true
	}
	outer := file.At(open).Parent
	isArgument := file.Is(open-1, "(", ",") && file.Is(outer, "(") && file.IsCall(outer-1)
	return isArgument || outer >= 0 && file.Is(open-1, "[", ",", ":") && opensLiteral(file, outer)
}

// dropStatement leaves out an assignment, or a bare jump, that was added to an old function.
func dropStatement(file *source, i int) (mutant, bool) {
	function := file.Named(i)
	if function == nil || file.IsNewFunction(function) || !startsStatement(file, i) {
		return mutant{}, false
	}
	statement := file.StatementAt(i)
	if file.Is(i, "return", "continue") && statement.Length() == 1 {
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
