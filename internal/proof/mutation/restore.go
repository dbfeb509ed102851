package mutation

import (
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
	function := file.Named(i)
	if !found || function != nil && file.IsNewFunction(function) { // a new function is only the old line's neighbour
		return mutant{}, false
	}
	return restoring(file, i, old), true
}

func restoring(file *source, i int, old string) mutant {
	change := file.quote(syntax.Span{From: i, To: i + 1}) + " is " + quote(old) + " again"
	return mutant{Range: file.At(i).Range, replacement: old, change: change}
}
