package shortcuts

import (
	"strings"

	"github.com/zl/zl/internal/proof/syntax"
)

func alwaysEqualRule() rule {
	return rule{name: "always-equal", remedy: "compare the values", inSource: hitsOnFunctions(isAlwaysEqual)}
}

func isAlwaysEqual(s *source, f *syntax.Function) string {
	answer := "true"
	switch f.Name {
	case "__eq__", "equals", "Equal", "Equals", "eq", "asymmetricMatch":
	case "__ne__", "ne":
		answer = "false"
	default:
		return ""
	}
	body := strings.ToLower(s.Text(s.Statements(f)))
	if strings.TrimPrefix(body, "return ") != answer {
		return ""
	}
	return f.Name + " takes everything for equal, so no comparison in a test can fail"
}
