package text

import (
	"fmt"
	"slices"
	"strings"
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

// Compare lines up two texts. The result is a shortest diff unless they are far apart, and depends on the texts alone.
// The time that it takes grows with their length, not with its square.
func Compare(before, after string) Edits {
	oldLines := slices.Collect(strings.Lines(before))
	newLines := slices.Collect(strings.Lines(after))
	keptOld, keptNew := align(oldLines, newLines)

	edits := slices.Grow(Edits(nil), max(len(oldLines), len(newLines)))
	var at match
	for at.old < len(oldLines) || at.new < len(newLines) {
		edit := Edit{Old: at.old + 1, New: at.new + 1}
		switch {
		case at.old < len(oldLines) && !keptOld[at.old]:
			edit.Op = '-'
			edit.Text = oldLines[at.old]
			at.old++
		case !keptNew[at.new]:
			edit.Op = '+'
			edit.Text = newLines[at.new]
			at.new++
		default:
			edit.Op = ' '
			edit.Text = newLines[at.new]
			at.old++
			at.new++
		}
		edit.Text = strings.TrimSuffix(edit.Text, "\n")
		edits = append(edits, edit)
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
	var start, end int // the last hunk
	for i, edit := range edits {
		if edit.Op == ' ' {
			continue
		}
		if len(hunks) == 0 || i-context > end {
			start = max(i-context, 0)
			hunks = append(hunks, nil)
		}
		end = min(i+context+1, len(edits))
		hunks[len(hunks)-1] = edits[start:end]
	}
	return hunks
}

// Near returns the hunk closest to a line of the old text. Of a long hunk, it returns the part around that line.
func (edits Edits) Near(line int) Edits {
	const (
		linesBefore = 6
		mostLines   = 20
	)
	hunks := edits.Hunks()
	if len(hunks) == 0 {
		return nil
	}
	distance := func(hunk Edits) int { return max(hunk[0].Old-line, line-hunk[len(hunk)-1].Old, 0) }
	hunk := slices.MinFunc(hunks, func(a, b Edits) int { return distance(a) - distance(b) })
	if len(hunk) <= mostLines {
		return hunk
	}
	at := slices.IndexFunc(hunk, func(e Edit) bool { return e.Old >= line })
	start := max(at-linesBefore, 0)
	return hunk[start:min(start+mostLines, len(hunk))]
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
