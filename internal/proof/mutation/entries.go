package mutation

import (
	"slices"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// dropLastEntry leaves out the last entry of a new list or table, or the last of a call's named arguments.
// Coverage counts such a value as run, whether or not anything reads it.
func dropLastEntry(file *source, i int) (mutant, bool) {
	open := file.At(i).Parent
	if !startsEntry(file, i) || !isNamedArgument(file, i) && !opensLiteral(file, open) {
		return mutant{}, false
	}
	entries := file.Arguments(open)
	entry := entries[len(entries)-1]
	if entry.From != i || entry.Length() == 0 || !file.IsNew(entry) || hasWording(file, entry) || !canLoseEntry(file, open) {
		return mutant{}, false
	}
	return withoutEntry(file, entry), true
}

func hasWording(file *source, entry syntax.Span) bool {
	return slices.ContainsFunc(file.Tokens[entry.From:entry.To], func(token lexer.Token) bool {
		return token.Kind == lexer.String && prose().MatchString(token.Text)
	})
}

// canLoseEntry is false for Python's comprehensions and grouping brackets, and for a Go struct that is filled by position.
func canLoseEntry(file *source, open int) bool {
	entries := file.Arguments(open)
	last := entries[len(entries)-1]
	switch file.Language {
	case lexer.Python:
		isGrouping := file.Is(open, "(") && len(entries) == 1 && !isNamedArgument(file, last.From)
		return !isGrouping && len(file.Split(file.Inside(open), "for", "lambda")) == 1
	case lexer.Go:
		isSlice := file.Is(open-2, "]") || file.Is(open-2, ".") && file.Is(open-4, "]")
		return isSlice || len(entries) == 1 || file.Is(last.From+1, ":")
	}
	return true
}

func isNamedArgument(file *source, i int) bool {
	open := file.At(i).Parent
	return file.Language == lexer.Python && file.Is(i+1, "=") && file.IsCall(open-1) && !file.Is(open-2, "def", "class")
}

// startsEntry reports whether the token at i is the first of one of the parts that a bracket encloses.
func startsEntry(file *source, i int) bool {
	open := file.At(i).Parent
	followsSeparator := i-1 == open || file.Is(i-1, ",")
	return open >= 0 && followsSeparator && file.Inside(open).Holds(i)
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
	case file.Language == lexer.JavaScript && file.Reads(open-1, "=", "{") && file.At(open-1).End == file.At(open).Start:
		return false // the value of an attribute in JSX
	case file.Is(open-1, "=", "return", "in", "of"):
		return true
	}
	outer := file.At(open).Parent
	isArgument := file.Is(open-1, "(", ",") && file.Is(outer, "(") && file.IsCall(outer-1)
	return isArgument || outer >= 0 && file.Is(open-1, "[", ",", ":") && opensLiteral(file, outer)
}
