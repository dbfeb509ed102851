package shortcuts

import (
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/text"
)

func skippedTestRule() rule {
	return rule{
		name:     "skipped-test",
		remedy:   "make the test run and pass, or tell the user what is missing",
		inSource: skippedTests,
		known:    everyTest, // the tests gate judges an old test that is now skipped
	}
}

func skippedTests(s *source) []hit {
	var hits []hit
	for _, t := range s.tests {
		if s.isSkipped(t) {
			hits = append(hits, s.hitOn(t, t.title, "the new test "+t.String()+" never runs, so it proves nothing"))
		}
	}
	return hits
}

func everyTest(s *source) []hit {
	var hits []hit
	for _, t := range s.tests {
		hits = append(hits, s.hitOn(t, t.title, ""))
	}
	return hits
}

var (
	scriptSkip = text.Pattern(`^x\w+ |^\w+ (\. \w+ )*\. (skip|todo|fixme) |\b(skip|todo) : (true|")`)
	markedSkip = text.Pattern(`@ (\w+ \. )*(skip|Disabled|Ignore)\b|skip[iI]f \( True\b|# \[ ignore \]`)
	firstSkip  = text.Pattern(`^(pytest \. skip|self \. skipTest|\w+ \. (Skip|Skipf|SkipNow|skip|todo)) \(`)
)

// isSkipped reports whether a test is skipped under no condition.
func (s *source) isSkipped(t test) bool {
	mark := markedSkip
	if s.Language == lexer.JavaScript {
		mark = scriptSkip
	}
	if t.isPending || mark().MatchString(s.withoutTitle(t)) {
		return true
	}
	return t.function != nil && firstSkip().MatchString(s.Text(s.StatementAt(s.Statements(t.function).From)))
}

// withoutTitle writes a test's marks with nothing in their strings, which may mention anything.
func (s *source) withoutTitle(t test) string {
	return quotedText().ReplaceAllString(s.Text(t.marks), `""`)
}

var quotedText = text.Pattern(`"(\\.|[^"\\])*"`)
