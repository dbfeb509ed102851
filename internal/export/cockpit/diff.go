package cockpit

import (
	"cmp"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/text"
)

type diffLine struct {
	Class string
	Text  string
	// Mark says whether the tests ran an added line, and whether they noticed a mutant of it.
	Mark string
}

// textLines masks before it cuts, since half a secret is no longer recognised.
func textLines(content string) []diffLine {
	all := strings.Split(strings.TrimSuffix(secret.Mask(content), "\n"), "\n")
	var lines []diffLine
	for _, line := range all[:min(len(all), linesPerDiff)] {
		if letters := []rune(line); len(letters) > longestLine {
			line = string(letters[:longestLine]) + " … (" + text.Count(len(letters)-longestLine, "more character") + " not shown)"
		}
		lines = append(lines, diffLine{Text: line})
	}
	if len(all) > linesPerDiff {
		lines = append(lines, diffLine{Class: "dim", Text: text.Count(len(all)-linesPerDiff, "more line") + " not shown"})
	}
	return lines
}

func diffLines(diff string) []diffLine {
	lines := textLines(diff)
	for i, line := range lines {
		lines[i].Class = cmp.Or(line.Class, diffClass(line.Text))
	}
	return lines
}

// markedDiff lays out a file's change, and says of each added line how well it is proven.
func markedDiff(edits text.Edits, mark func(line int) string) []diffLine {
	unified := edits.Unified()
	if unified == "" {
		return nil
	}
	masked := secret.Mask(unified)
	lines := diffLines(masked)
	if strings.Count(masked, "\n") != strings.Count(unified, "\n") {
		return lines // a masked key has taken lines with it
	}
	row := 0
	for _, hunk := range edits.Hunks() {
		row++ // its heading
		for _, edit := range hunk {
			if edit.Op == '+' && row < linesPerDiff {
				lines[row].Mark = mark(edit.New)
			}
			row++
		}
	}
	return lines
}

// marksOf gives no mark to a line that is not executable, or was not measured.
func marksOf(facts *gates.Facts, name string) func(line int) string {
	measured, _ := proof.Measure{Files: facts.Coverage.Files}.File(name)
	var checked proof.Lines
	if facts.Mutation != nil {
		checked = facts.Mutation.Checked[name]
	}
	return func(line int) string {
		switch {
		case checked.Has(line):
			return "checked"
		case measured.Run.Has(line):
			return "run"
		case measured.NotRun.Has(line):
			return "not run"
		}
		return ""
	}
}

func diffClass(line string) string {
	switch {
	case strings.HasPrefix(line, "@"), strings.HasPrefix(line, "--- "):
		return "dim"
	case strings.HasPrefix(line, "+"):
		return "add"
	case strings.HasPrefix(line, "-"):
		return "del"
	}
	return ""
}
