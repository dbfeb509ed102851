package mutation

import (
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// The operators here bring back a value that was all that changed in its line.

var (
	prose        = text.Pattern(`\pL{2} \pL{2}`)
	releaseName  = text.Pattern(`(?i)version|release|copyright`)
	variableName = text.Pattern(`^_?\p{Ll}`)
)

// restoreConstant leaves wording and version numbers alone.
func restoreConstant(file *source, i int) (mutant, bool) {
	old, found := file.OldConstant(i)
	if !found || prose().MatchString(old) || releaseName().MatchString(file.Text(file.LineAround(i))) {
		return mutant{}, false
	}
	return restoring(file, i, old), true
}

// restoreVariable keeps to a variable that is passed or returned. One function or type for another often means the same.
func restoreVariable(file *source, i int) (mutant, bool) {
	isPassed := file.IsCall(file.At(i).Parent-1) && file.Is(i-1, "(", ",") && file.Is(i+1, ",", ")")
	isReturned := file.Is(i-1, "return") && file.StatementAt(i-1).To == i+1
	isVariable := variableName().MatchString(file.Word(i)) && !file.IsConstant(i)
	if !isVariable || !isPassed && !isReturned {
		return mutant{}, false
	}
	old, found := file.OldName(i)
	if !found || isOutOfScope(file, i, old) {
		return mutant{}, false
	}
	return restoring(file, i, old), true
}

// isOutOfScope reports whether a name belongs to another function, as it may where a new function follows the old line.
func isOutOfScope(file *source, i int, name string) bool {
	isDeclaredElsewhere := false
	for _, f := range file.Functions {
		if !declares(file, f, name) {
			continue
		}
		if f.Body.Holds(i) {
			return false
		}
		isDeclaredElsewhere = true
	}
	return isDeclaredElsewhere
}

func declares(file *source, f *syntax.Function, name string) bool {
	if file.Has(f.Parameters, name) {
		return true
	}
	for i := f.Body.From; i < f.Body.To; i++ {
		assigns := file.Is(i+1, ":=") || file.Language == lexer.Python && file.StartsLine(i) && file.Is(i+1, "=")
		if file.Word(i) == name && (assigns || file.Is(i-1, "var", "let", "const")) {
			return true
		}
	}
	return false
}

func restoring(file *source, i int, old string) mutant {
	change := file.quote(syntax.Span{From: i, To: i + 1}) + " is " + quote(old) + " again"
	return mutant{Range: file.At(i).Range, replacement: old, change: change}
}
