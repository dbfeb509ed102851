package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Edit is one line of a comparison.
type Edit struct {
	Op   byte // ' ', '-' or '+'
	Old  int  // line number in the old text
	New  int  // line number in the new text
	Text string
}

// Edits is a line-by-line comparison of two texts.
type Edits []Edit

// Compare lines up two texts.
func Compare(before, after string) Edits {
	dmp := diffmatchpatch.New()
	dmp.DiffTimeout = 0 // a deadline would make the result depend on the machine's speed
	a, b, lines := dmp.DiffLinesToRunes(before, after)
	var edits Edits
	oldLine, newLine := 1, 1
	for _, diff := range dmp.DiffCharsToLines(dmp.DiffMainRunes(a, b, false), lines) {
		for line := range strings.Lines(diff.Text) {
			edit := Edit{Op: ' ', Old: oldLine, New: newLine, Text: strings.TrimSuffix(line, "\n")}
			switch diff.Type {
			case diffmatchpatch.DiffDelete:
				edit.Op = '-'
				oldLine++
			case diffmatchpatch.DiffInsert:
				edit.Op = '+'
				newLine++
			case diffmatchpatch.DiffEqual:
				oldLine++
				newLine++
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

// Changed counts the lines added and removed.
func (edits Edits) Changed() int {
	n := 0
	for _, edit := range edits {
		if edit.Op != ' ' {
			n++
		}
	}
	return n
}

// Hunks groups the changed lines, with two lines of context around each group.
func (edits Edits) Hunks() []Edits {
	const context = 2
	var hunks []Edits
	start, end := 0, 0
	for i, edit := range edits {
		if edit.Op == ' ' {
			continue
		}
		if from := max(i-context, 0); end == 0 || from > end {
			if end > 0 {
				hunks = append(hunks, edits[start:end])
			}
			start = from
		}
		end = min(i+context+1, len(edits))
	}
	if end > 0 {
		hunks = append(hunks, edits[start:end])
	}
	return hunks
}

// Near returns the hunk closest to a line of the old text.
func (edits Edits) Near(line int) Edits {
	hunks := edits.Hunks()
	if len(hunks) == 0 {
		return nil
	}
	distance := func(hunk Edits) int { return max(hunk[0].Old-line, line-hunk[len(hunk)-1].Old, 0) }
	hunk := slices.MinFunc(hunks, func(a, b Edits) int { return distance(a) - distance(b) })
	const before, most = 6, 20
	at := max(slices.IndexFunc(hunk, func(e Edit) bool { return e.Old >= line })-before, 0)
	if len(hunk) <= most {
		at = 0
	}
	return hunk[at:min(at+most, len(hunk))]
}

// Unified prints the hunks in the manner of diff -u.
func (edits Edits) Unified() string {
	var b strings.Builder
	for _, hunk := range edits.Hunks() {
		fmt.Fprintf(&b, "@@ -%d +%d @@\n", hunk[0].Old, hunk[0].New)
		for _, edit := range hunk {
			fmt.Fprintf(&b, "%c%s\n", edit.Op, edit.Text)
		}
	}
	return b.String()
}
