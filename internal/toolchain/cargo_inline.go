package toolchain

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

func (cargo) MayHoldTests(name string) bool { return strings.HasSuffix(name, ".rs") }

var rustTestAttribute = text.Pattern(`#\[(cfg\(test\)|(\w+::)?test\b)`)

// InlineTests relies on the custom that tests come last in a file.
func (cargo) InlineTests(source string) (tests string, line int) {
	found := rustTestAttribute().FindStringIndex(source)
	if found == nil {
		return "", 0
	}
	start := found[0]
	return source[start:], 1 + strings.Count(source[:start], "\n")
}
