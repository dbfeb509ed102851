package shortcuts

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

func mockedUnitRule() rule {
	return rule{name: "mocked-unit", remedy: "test the real code, and mock only what it calls", inSource: hitsOnTokens(mocksUnit)}
}

func mocksUnit(s *source, i int) string {
	if !s.IsCall(i) || !s.InTest(i) {
		return ""
	}
	if unit := s.mockedSubject(i); unit != "" {
		return "the test mocks " + unit + ", which it is named after, so it tests the mock"
	}
	if name := s.replacedFunction(i); name != "" && s.assertsOnCall(i, name) {
		return "the test replaces " + name + " and then asserts what that returns, so it tests the mock"
	}
	return ""
}

// mockedSubject returns the module or class that the call at i mocks whole, if the test file is named after it.
func (s *source) mockedSubject(i int) string {
	if !s.Is(i, "mock", "doMock", "unstable_mockModule") {
		return ""
	}
	unit := s.Value(i + 2)
	switch {
	case s.Has(s.Inside(i+1), "requireActual", "importActual", "importOriginal", "spy", "CALLS_REAL_METHODS"):
	case s.Is(i-2, "jest", "vi") && strings.Contains(unit, "/") && subjectOf(unit) == subjectOf(s.Path) && s.mayBeOwnModule(unit):
		return unit
	case s.Language == lexer.Java && s.Reads(i+3, ".", "class") && strings.ToLower(unit) == subjectOf(s.Path):
		return unit
	}
	return ""
}

// mayBeOwnModule is false if the test imports another module of the same name, as when a route's test mocks its service.
func (s *source) mayBeOwnModule(mocked string) bool {
	withoutExtension := func(name string) string { return strings.TrimSuffix(name, path.Ext(path.Base(name))) }
	for i := range s.Tokens {
		isImport := s.IsString(i) && (s.Is(i-1, "from") || s.Is(i-2, "require", "import"))
		if isImport && subjectOf(s.Value(i)) == subjectOf(mocked) && withoutExtension(s.Value(i)) != withoutExtension(mocked) {
			return false
		}
	}
	return subjectOf(mocked) != "index"
}

// replacedFunction returns the name of the function that the call at i puts something in the place of.
func (s *source) replacedFunction(i int) string {
	arguments := s.Arguments(i + 1)
	replaces := s.Is(i, "patch", "setattr") || s.Reads(i-2, "patch", ".", "object") || s.Reads(i-2, "sinon", ".", "stub") ||
		s.Reads(i-2, "mock", ".", "method") && len(arguments) > 2 ||
		s.Is(i, "spyOn") && strings.HasPrefix(s.Word(s.Skip(i+1)+1), "mock")
	if !replaces || s.Has(s.Inside(i+1), "wraps") {
		return ""
	}
	for _, argument := range arguments[:min(len(arguments), 2)] {
		if argument.Length() == 1 && s.IsString(argument.From) {
			target := s.Value(argument.From)
			return target[strings.LastIndexByte(target, '.')+1:]
		}
	}
	return ""
}

// assertsOnCall reports whether the test that holds the token at i calls name in the first place of an assertion.
func (s *source) assertsOnCall(i int, name string) bool {
	for _, t := range s.tests {
		if t.isGroup || t.function == nil || !t.marks.Holds(i) && !t.function.Body.Holds(i) {
			continue
		}
		for at := max(i, t.function.Body.From); at < t.function.Body.To; at++ {
			if s.Is(at, name) && s.IsCall(at) && s.isAsserted(at) {
				return true
			}
		}
	}
	return false
}

var assertionStart = text.Pattern(`(^|[{;] |=> )(assert( not)?|(await )?expect \(|(\w+ \. )?assert\w* (\. \w+ )?\() ` +
	`(! |await )?(\w+ \. )*$`)

func (s *source) isAsserted(call int) bool {
	return assertionStart().MatchString(s.Text(syntax.Span{From: s.LineAround(call).From, To: call}) + " ")
}
