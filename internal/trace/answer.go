package trace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
)

// Issue is something in an answer that its citations do not bear out.
type Issue struct {
	Citation string `json:"citation"`
	Detail   string `json:"detail"`
}

// AuditAnswer checks that an answer's citations resolve, and that each of its numbers is in
// what they cite: the citations of its own sentence, or else of its line, or else all.
func AuditAnswer(answer string, exists func(path string) bool, read func(path string) ([]extract.Line, error)) (cited []Reference, issues []Issue) {
	cited, _ = References(answer, exists)
	quoted := map[Reference]string{}
	for _, r := range cited {
		lines, err := read(r.Path)
		if err == nil {
			_, quoted[r], err = Pin(r, lines)
		}
		if err != nil {
			issues = append(issues, Issue{r.String(), err.Error()})
		}
	}
	notClaims := regexp.MustCompile(`^[\s#>*_-]*\d+[.)]\s|\(\d\)|\[\^?\d+\]|\[Data:[^\]]*\]|\((?:page|sheet) [^)]*\)|\b(?:page|row|line) \d+`)
	// A citation that follows the full stop still belongs to the sentence.
	sentenceEnd := regexp.MustCompile(`([.;!?]\s+|[。；])([\pL\d])`)
	for line := range strings.Lines(answer) {
		inLine, _ := References(line, exists)
		for sentence := range strings.Lines(sentenceEnd.ReplaceAllString(notClaims.ReplaceAllString(line, " "), "$1\n$2")) {
			own, prose := References(sentence, exists)
			for _, wider := range [][]Reference{inLine, cited} {
				if len(own) == 0 {
					own = wider
				}
			}
			issues = append(issues, unsupported(prose, own, quoted)...)
		}
	}
	return cited, slices.Compact(issues)
}

func unsupported(claim string, cited []Reference, quoted map[Reference]string) (issues []Issue) {
	if len(cited) == 0 {
		return nil
	}
	var passages string
	for _, r := range cited {
		passages += quoted[r] + "\n"
	}
	claimed, _ := numbers(claim)
	for _, value := range claimed {
		if !slices.Contains(stated(passages), value) {
			issues = append(issues, Issue{cited[0].String(), "does not support the number " + value})
		}
	}
	if date := otherDate(passages, claim); date != "" {
		issues = append(issues, Issue{cited[0].String(), "does not support the date " + date})
	}
	return issues
}
