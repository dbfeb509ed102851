package mutation

import (
	"github.com/zl/zl/internal/proof/syntax"
)

// Many fixes only pass an old value through one more call, to clean or convert it. The operators here take that call away.

// unwrap puts back the value that a new call was put around.
func unwrap(file *source, i int) (mutant, bool) {
	if !file.IsCall(i) || file.Is(i, "cast") { // Python's cast is only for the type checker
		return mutant{}, false
	}
	call := syntax.Span{From: i, To: file.Skip(i + 1)}
	for file.IsMember(call.From) && file.Word(call.From-2) != "" {
		call.From -= 2
	}
	if file.Is(call.From-1, "new") {
		call.From--
	}
	if file.IsMember(call.From) {
		return mutant{}, false
	}
	for _, value := range file.Arguments(i + 1) {
		if file.OnlyConstants(value) || !file.IsOldWith(call, value) {
			continue
		}
		change := file.quote(call) + " is " + file.quote(value) + " again"
		return mutant{Range: file.rangeOf(call), replacement: file.textOf(value), change: change}, true
	}
	return mutant{}, false
}

// dropMethod leaves out a method call that was appended to an old value.
func dropMethod(file *source, i int) (mutant, bool) {
	if !file.IsCall(i) || !file.Is(i-1, ".", "?.") {
		return mutant{}, false
	}
	method := syntax.Span{From: i - 1, To: file.Skip(i + 1)}
	if !file.IsOldWith(method, syntax.Span{}) {
		return mutant{}, false
	}
	return mutant{Range: file.rangeOf(method), change: file.quote(method) + " is left out"}, true
}
