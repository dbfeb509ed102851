package trace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/document"
)

// Issue is something in an answer that its citations do not bear out.
type Issue struct {
	Citation string `json:"citation"`
	Detail   string `json:"detail"`
}

// AuditAnswer checks that an answer's citations resolve, and that each of its
// numbers is in what they cite: those on its own line, if that has any.
func AuditAnswer(answer string, exists func(path string) bool, read func(path string) ([]document.Line, error)) (cited []Reference, issues []Issue) {
	cited, _ = References(answer, exists)
	support := map[Reference][]string{}
	for _, r := range cited {
		lines, err := read(r.Path)
		var quoted string
		if err == nil {
			_, quoted, err = Pin(r, lines)
		}
		if support[r], _ = numbers(quoted); err != nil {
			issues = append(issues, Issue{r.String(), err.Error()})
		}
	}
	notClaims := regexp.MustCompile(`^\s*(?:[-*]\s*)?\d+[.)]\s|\[\^?\d+\]|\[Data:[^\]]*\]|\((?:page|sheet) [^)]*\)`)
	for line := range strings.Lines(answer) {
		own, prose := References(line, exists)
		if len(own) == 0 {
			own = cited
		}
		claimed, _ := numbers(notClaims.ReplaceAllString(prose, " "))
		for _, value := range claimed {
			if len(own) > 0 && !slices.ContainsFunc(own, func(r Reference) bool { return slices.Contains(support[r], value) }) {
				issues = append(issues, Issue{own[0].String(), "does not support the number " + value})
			}
		}
	}
	return cited, slices.Compact(issues)
}
