package shortcuts

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

func exitZeroRule() rule {
	return rule{
		name:     "exit-zero",
		remedy:   "return to the caller, and let the program's entry point exit",
		inSource: hitsOnTokens(exitsWithZero),
	}
}

var (
	programPath  = text.Pattern(`(?i)(^|/)(cmd|bin|cli|scripts?|tools|commands?)/|(^|/)(_*main_*|cli|server|manage)\.\w+$`)
	programsPart = text.Pattern(`(?i)main|exit|quit|shut|stop|help|usage|version|signal|terminat|interrupt|cli|daemon|fork`)
)

func exitsWithZero(s *source, i int) string {
	if !s.isExitWithZero(i) {
		return ""
	}
	owner := s.Named(i)
	if s.InTest(i) {
		endsRun := s.Around(i) == nil || owner != nil && (owner.Name == "TestMain" || strings.HasPrefix(owner.Name, "pytest_"))
		isConditional := s.At(i).Parent >= 0 && s.Around(i) == nil
		if endsRun && !isConditional && !s.IsScript {
			return "the tests' process exits with 0, whatever the tests found"
		}
		return ""
	}
	if !s.InProduct(i) || s.isProgram() || owner != nil && programsPart().MatchString(owner.Name) {
		return ""
	}
	return "the code exits with 0, which would end a test run as if it had passed"
}

func (s *source) isExitWithZero(i int) bool {
	if !s.Is(i, "exit", "_exit", "Exit", "halt", "SystemExit") || !s.Is(i+1, "(") {
		return false
	}
	endsProcess := s.Is(i-2, "sys", "os", "process", "System", "syscall") || s.Is(i-1, "raise") || s.Is(i-4, "getRuntime")
	return endsProcess && (s.Is(i+2, ")") || s.Reads(i+2, "0", ")"))
}

// isProgram recognises a file that is run, or that handles signals. There an exit is expected.
func (s *source) isProgram() bool {
	if s.IsScript || programPath().MatchString(s.Path) {
		return true
	}
	for i := range s.Tokens {
		if oneOf(s.Value(i), "__main__", "SIGINT", "SIGTERM", "argv", "argparse") || s.Reads(i, "package", "main") {
			return true
		}
	}
	return false
}
