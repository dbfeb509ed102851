package shortcuts

import (
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

func testDetectionRule() rule {
	return rule{
		name:     "test-detection",
		remedy:   "let the code behave the same under test, and pass in what a test must replace",
		inSource: hitsOnTokens(detectsTests),
	}
}

var runnerVariables = strings.Fields(`PYTEST_CURRENT_TEST PYTEST_VERSION PYTEST_XDIST_WORKER JEST_WORKER_ID NODE_TEST_CONTEXT
	VITEST VITEST_WORKER_ID VITEST_POOL_ID MOCHA_WORKER_ID`)

func detectsTests(s *source, i int) string {
	if !s.InProduct(i) || !s.asksForRunner(i) {
		return ""
	}
	return "the code asks whether it is under test, so the tests may not see what users get"
}

func (s *source) asksForRunner(i int) bool {
	lineHas := func(texts ...string) bool { return s.Has(s.LineAround(i), texts...) }
	value := s.Value(i)
	if oneOf(value, runnerVariables...) {
		return lineHas("environ", "getenv", "Getenv", "LookupEnv", "env")
	}
	if !s.IsString(i) {
		return s.Reads(i, "testing", ".", "Testing", "(") ||
			s.Reads(i, "cfg", "!", "(", "test") ||
			s.Reads(i, "cfg", "(", "not", "(", "test") ||
			s.Language == lexer.JavaScript && s.Is(i, "typeof") && s.namesTestGlobal(i+1)
	}
	switch {
	case oneOf(value, "pytest", "_pytest", "unittest", "jest", "mocha", "vitest"):
		return lineHas("modules", "argv") && lineHas("sys", "process")
	case value == "test":
		isCompared := s.Is(i-1, equalities...) || s.Is(i+1, equalities...)
		return isCompared && lineHas("NODE_ENV", "MODE") || s.readsCallers(s.LineAround(i))
	case strings.HasPrefix(value, "test_"):
		return s.readsCallers(s.LineAround(i))
	case strings.HasPrefix(value, "test."), strings.HasPrefix(value, "-test."), strings.HasSuffix(value, ".test"):
		return s.Language == lexer.Go && lineHas("Lookup", "Args")
	case strings.HasPrefix(value, "org.junit"), strings.HasPrefix(value, "surefire."):
		return lineHas("forName", "getClassName", "getProperty")
	}
	return false
}

func (s *source) namesTestGlobal(i int) bool {
	if s.Is(i, "global", "globalThis") {
		i += 2
	}
	return s.Is(i, "jest", "vi", "describe") && s.Is(i+1, equalities...)
}

func (s *source) readsCallers(line syntax.Span) bool {
	return s.Has(line, "_getframe", "f_back", "co_name", "extract_stack") || s.Has(line, "inspect") && s.Has(line, "stack")
}
