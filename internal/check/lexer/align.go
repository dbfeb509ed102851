package lexer

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

// Hunk is a run of one sequence that another has replaced. Each range holds indexes, and one of them may be empty.
type Hunk struct{ Old, New Range }

// Hunks lists where two sequences differ.
func Hunks(before, after []string) []Hunk {
	var hunks []Hunk
	inHunk := false
	for _, edit := range text.Compare(asLines(before), asLines(after)) {
		if edit.Op == ' ' {
			inHunk = false
			continue
		}
		if !inHunk {
			hunks = append(hunks, Hunk{
				Old: Range{Start: edit.Old - 1, End: edit.Old - 1},
				New: Range{Start: edit.New - 1, End: edit.New - 1},
			})
			inHunk = true
		}
		if last := &hunks[len(hunks)-1]; edit.Op == '-' {
			last.Old.End++
		} else {
			last.New.End++
		}
	}
	return hunks
}

func asLines(items []string) string {
	var lines strings.Builder
	for _, item := range items {
		lines.WriteString(strings.ReplaceAll(item, "\n", "\x00"))
		lines.WriteByte('\n')
	}
	return lines.String()
}
