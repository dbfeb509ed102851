// Package answer holds an answer to what it cites: its numbers and dates must be in the cited passages,
// however either writes them.
package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/trace"
)

// Issue is something in an answer that its citations do not bear out.
type Issue struct {
	Citation string `json:"citation"`
	Detail   string `json:"detail"`
}

func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// numbering matches the numbers that claim nothing.
var numbering = pattern(
	`^[\s#>*_-]*\d+[.)]\s`,     // a list item
	`\(\d\)`,                   // a list within a line
	`\[\^?\d+\]`,               // a footnote
	`\[Data:[^\]]*\]`,          // GraphRAG's sources
	`\((?:page|sheet) [^)]*\)`, // the place that follows a citation
	`\b(?:page|row|line) \d+`,
)

// sentenceBreak needs a letter or digit after the full stop, so a citation that follows it stays with its sentence.
var sentenceBreak = pattern(`([.;!?]\s+|[。；])([\pL\d])`)

// Audit checks that an answer's citations resolve, and that each of its numbers is in
// what they cite: the citations of its own sentence, or else of its line, or else all.
func Audit(
	answer string,
	exists func(path string) bool,
	read func(path string) ([]prose.Line, error),
) (cited []trace.Reference, issues []Issue) {
	cited, _ = trace.References(answer, exists)
	passages := map[trace.Reference]string{}
	for _, reference := range cited {
		passage, err := passageAt(reference, read)
		if err != nil {
			issues = append(issues, Issue{Citation: reference.String(), Detail: err.Error()})
		}
		passages[reference] = passage
	}
	for line := range strings.Lines(answer) {
		lineSources, _ := trace.References(line, exists)
		if len(lineSources) == 0 {
			lineSources = cited
		}
		claims := numbering().ReplaceAllString(line, " ")
		for sentence := range strings.Lines(sentenceBreak().ReplaceAllString(claims, "$1\n$2")) {
			sources, claim := trace.References(sentence, exists)
			if len(sources) == 0 {
				sources = lineSources
			}
			issues = append(issues, unsupported(claim, sources, passages)...)
		}
	}
	return cited, slices.Compact(issues)
}

func passageAt(reference trace.Reference, read func(path string) ([]prose.Line, error)) (string, error) {
	lines, err := read(reference.Path)
	if err != nil {
		return "", err
	}
	_, passage, err := trace.Pin(reference, lines)
	return passage, err
}

// unsupported lists the numbers and the date of a claim that its sources do not state.
func unsupported(claim string, sources []trace.Reference, passages map[trace.Reference]string) []Issue {
	if len(sources) == 0 {
		return nil
	}
	var joined strings.Builder
	for _, source := range sources {
		joined.WriteString(passages[source] + "\n")
	}
	cited := joined.String()
	var issues []Issue
	claimed, _ := numbers(claim)
	for _, value := range missingValues(cited, claimed) {
		issues = append(issues, Issue{Citation: sources[0].String(), Detail: "does not support the number " + value})
	}
	if date := contradictedDate(cited, claim); date != "" {
		issues = append(issues, Issue{Citation: sources[0].String(), Detail: "does not support the date " + date})
	}
	return issues
}
