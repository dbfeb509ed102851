package trace_test

import (
	"fmt"

	"github.com/zl/zl/trace"
)

func ExampleParseReference() {
	place, isReference := trace.ParseReference("docs/refunds.md:3-5")
	fmt.Println(isReference, place.Path, place.Line, place.EndLine)
	// Output: true docs/refunds.md 3 5
}
