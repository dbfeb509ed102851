package shortcuts

import (
	"slices"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

func noAssertionRule() rule {
	return rule{name: "no-assertion", remedy: "have the test compare a result with what it should be", inSource: testsWithoutAssertion}
}

var (
	assertingName = text.Pattern(`(?i)assert|expect|should|verif|check|require|ensure|must|raises|throw|reject|warns|fail|` +
		`snapshot|golden|compare|validate|deprecated_call|^(raise|panic|unwrap|fatalf?|errorf?|benchmark|satisfies)$|^_?(run_?)?test`)
	// survivalTitle matches a test for which it is enough that nothing goes wrong.
	survivalTitle = text.Pattern(`(?i)(n.?t|no|not|never|without)[ _]?(throw|crash|panic|rais|error|fail|hang|deadlock|warn|exception)|` +
		`smoke|compil|race|concurren|import|types?\b|\b(ok|allowed|accepted|succeeds)\b`)
)

func testsWithoutAssertion(s *source) []hit {
	helpers := s.assertingHelpers()
	var hits []hit
	for _, t := range s.tests {
		if t.isGroup || t.function == nil || s.isSkipped(t) || s.Has(t.marks, "expected", "should_panic", "xfail", "fails", "failing") {
			continue
		}
		asserts, isTautology := s.assertions(t.function, helpers)
		body := s.Statements(t.function)
		switch {
		case asserts:
		case isTautology:
			hits = append(hits, s.hitOn(t, s.Text(body), "the test "+t.String()+" asserts only what is always true"))
		case s.doesNothing(body) || !survivalTitle().MatchString(t.title):
			hits = append(hits, s.hitOn(t, s.Text(body), "the test "+t.String()+" asserts nothing, so it passes whatever the code returns"))
		}
	}
	return hits
}

// assertingHelpers leaves out the functions inside a test, whose names mean nothing in any other.
func (s *source) assertingHelpers() map[string]bool {
	isTest := map[*syntax.Function]bool{}
	for _, t := range s.tests {
		if !t.isGroup && t.function != nil {
			isTest[t.function] = true
		}
	}
	helpers := map[string]bool{}
	for _, f := range s.Functions {
		outer := f.Outer
		for outer != nil && !isTest[outer] {
			outer = outer.Outer
		}
		if f.Name != "" && outer == nil && s.InTest(f.At) && s.mentionsAssertion(f.Body) {
			helpers[f.Name] = true
		}
	}
	return helpers
}

func (s *source) mentionsAssertion(block syntax.Span) bool {
	return slices.ContainsFunc(s.Tokens[block.From:block.To], func(token lexer.Token) bool {
		return token.Kind == lexer.Word && assertingName().MatchString(token.Text)
	})
}

// assertions looks through a test for anything that could fail it on purpose.
func (s *source) assertions(f *syntax.Function, helpers map[string]bool) (asserts, isTautology bool) {
	context := s.contextOf(f)
	for i := f.Body.From; i < f.Body.To; i++ {
		word := s.Word(i)
		if word == "" {
			asserts = asserts || s.Language == lexer.Rust && s.Is(i, "?")
			continue
		}
		usesContext := word == context && !s.Is(i+2, "Log", "Logf", "Parallel", "Helper", "TempDir", "diagnostic", "log", "pass")
		isOwnMethod := s.Reads(i-2, "self", ".") && s.IsCall(i) // a base class may assert in it
		if !usesContext && !isOwnMethod && !helpers[word] && !assertingName().MatchString(word) {
			continue
		}
		statement := s.assertionAt(i)
		statement.To = min(statement.To, f.Body.To)
		if helpers[word] || !s.isAlwaysTrue(statement) {
			return true, false
		}
		isTautology = true
		i = max(i, statement.To-1)
	}
	return asserts, isTautology || s.Reads(f.Body.From, context, ".", "pass")
}

func (s *source) assertionAt(i int) syntax.Span {
	if s.Is(i, "assert") && s.Language == lexer.Python {
		return s.Split(s.StatementAt(i), ",")[0] // the rest is its message
	}
	return s.StatementAt(i)
}

var (
	plainAssertion  = text.Pattern(`^(assert\w*|expect|ok|[tT]rue|is|\w*[eE]qual\w*|to|be|toBe\w*)$`)
	sameOnBothSides = text.Pattern(`^(?:assert (\w+) == (\w+)|[\w .!]*[eE]q\w* (?:! )?\( (?:t , )?(\w+) , (\w+) \)|` +
		`expect \( (\w+) \) \. to(?:Be|Equal) \( (\w+) \))$`)
)

// isAlwaysTrue recognises an assertion about constants, or one that compares a name with itself.
func (s *source) isAlwaysTrue(assertion syntax.Span) bool {
	if sides := sameOnBothSides().FindStringSubmatch(s.Text(assertion)); sides != nil {
		if sides[1]+sides[3]+sides[5] == sides[2]+sides[4]+sides[6] {
			return true
		}
	}
	hasConstant := false
	for i := assertion.From; i < assertion.To; i++ {
		switch {
		case s.IsConstant(i):
			hasConstant = true
		case s.At(i).Kind == lexer.Punct, s.Is(i, "t"), plainAssertion().MatchString(s.Word(i)):
		default:
			return false
		}
	}
	const loneValue = 6 // the tokens of assert.ok(false)
	failsOnPurpose := s.Has(assertion, "False", "false", "0") && assertion.Length() <= loneValue
	return hasConstant && !failsOnPurpose
}
