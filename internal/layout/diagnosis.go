package layout

import (
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

var (
	scratchName = text.Pattern(`(?i)(^|/)\.?(tmp|temp|scratch)/|\.(log|out|err|tmp|prof|pprof|trace|cpuprofile|heapsnapshot|dump)$|` +
		`(^|/)(out|output|debug|scratch|repro|trace)[\w-]*\.(txt|json)$`)
	// testStart matches the first line of a test, and a line that imports what it needs.
	testStart = text.Pattern(`^\s*(func Test|(async )?def test|class Test|(it|test|describe)(\.each)?\b|@Test|#\[test\]|` +
		`@pytest\.mark\.parametrize|import |from \S+ import |const .* = require\(|use |"[\w./-]+"$)`)
)

// Scratch reports whether a file's name marks it as output that someone looks at and throws away.
func Scratch(name string) bool { return scratchName().MatchString(name) }

// AddsOnlyTests reports whether edits add tests to a test file, and leave the others as they were.
func AddsOnlyTests(p planning.Policy, name string, edits text.Edits) bool {
	if !Test(p, name) || Harness(p, name) {
		return false
	}
	var isAdding, hasStarted bool
	for _, line := range edits {
		hasStarted = hasStarted && isAdding
		isAdding = line.Op == '+'
		trimmed := strings.TrimSpace(line.Text)
		saysNothing := strings.Trim(trimmed, "});") == "" || strings.HasPrefix(trimmed, "//") || strings.HasPrefix(trimmed, "# ")
		switch {
		case line.Op == '-':
			return false
		case !isAdding || hasStarted || saysNothing:
		case !testStart().MatchString(line.Text):
			return false
		default:
			hasStarted = true
		}
	}
	return true
}
