package text

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// The shortest diff costs up to the length of the texts times the number of changed lines, which for a rewritten file is
// its length squared. These limits bound that by counting, because a deadline would make a result depend on the machine.
const (
	// stepBudget is the work that one comparison may spend on shortest diffs.
	stepBudget = 1 << 28
	// maxDistance is the most changed lines that one shortest diff may have.
	maxDistance = 1024
	// window is how many lines of each side are compared at a time where no line is unique.
	window = 256

	// go-diff compares characters, so each distinct line gets one from the range above the surrogates.
	firstLineRune = 0x10000
	maxLineRunes  = utf8.MaxRune + 1 - firstLineRune
)

// line is a line's place in its text, and an id that equal lines share.
type line struct{ index, id int32 }

// match pairs two equal lines, by their positions in the slices that were compared.
type match struct{ old, new int }

// aligner finds the lines that two texts have in common.
type aligner struct {
	keptOld, keptNew []bool
	distinctLines    int
	steps            int // what is left of stepBudget
}

// align reports, for each line of two texts, whether the other text keeps it. The kept lines of both are the same, in the
// same order. They are as many as possible unless the texts are far apart.
func align(before, after []string) (keptOld, keptNew []bool) {
	ids := make(map[string]int32, len(before))
	oldLines := identify(before, ids)
	newLines := identify(after, ids)
	al := aligner{
		keptOld:       make([]bool, len(before)),
		keptNew:       make([]bool, len(after)),
		distinctLines: len(ids),
		steps:         stepBudget,
	}
	al.alignTexts(oldLines, newLines)
	return al.keptOld, al.keptNew
}

func identify(texts []string, ids map[string]int32) []line {
	lines := make([]line, len(texts))
	for i, text := range texts {
		id, known := ids[text]
		if !known {
			id = int32(len(ids))
			ids[text] = id
		}
		lines[i] = line{index: int32(i), id: id}
	}
	return lines
}

func (al *aligner) alignTexts(a, b []line) {
	if al.alignShortest(a, b) {
		return
	}
	// A line that only one side has cannot be kept. Without those, little is left of a rewritten file.
	a, b = al.keepEnds(a, b)
	inA := al.count(a)
	inB := al.count(b)
	a = slices.DeleteFunc(a, func(l line) bool { return inB[l.id] == 0 })
	b = slices.DeleteFunc(b, func(l line) bool { return inA[l.id] == 0 })
	if al.alignShortest(a, b) {
		return
	}
	// The lines that each side has once cut the texts into parts that are compared one by one.
	var start match
	for _, anchor := range longestInOrder(uniqueMatches(a, b, inA, inB)) {
		al.alignPart(a[start.old:anchor.old], b[start.new:anchor.new])
		al.keep(a[anchor.old], b[anchor.new])
		start = match{old: anchor.old + 1, new: anchor.new + 1}
	}
	al.alignPart(a[start.old:], b[start.new:])
}

// alignPart compares a part whole if it can, and else a window at a time. What is left when the steps run out is replaced.
func (al *aligner) alignPart(a, b []line) {
	a, b = al.keepEnds(a, b)
	if al.alignShortest(a, b) {
		return
	}
	for len(a) > 0 && len(b) > 0 {
		windowA := a[:min(len(a), window)]
		windowB := b[:min(len(b), window)]
		matches, ok := al.shortest(windowA, windowB)
		if !ok {
			return
		}
		next := match{old: len(windowA), new: len(windowB)}
		for i, m := range matches {
			// A match near the window's end may be an accident of where it was cut, so the next window decides it.
			if i > 0 && max(m.old, m.new) >= window/2 {
				break
			}
			al.keep(a[m.old], b[m.new])
			next = match{old: m.old + 1, new: m.new + 1}
		}
		a, b = al.keepEnds(a[next.old:], b[next.new:])
	}
}

// alignShortest keeps the lines that a shortest diff keeps. It reports false if that would cost too much.
func (al *aligner) alignShortest(a, b []line) bool {
	matches, ok := al.shortest(a, b)
	for _, m := range matches {
		al.keep(a[m.old], b[m.new])
	}
	return ok
}

func (al *aligner) keep(a, b line) {
	al.keptOld[a.index] = true
	al.keptNew[b.index] = true
}

// keepEnds keeps the lines with which both sides start and end, and returns what lies between.
func (al *aligner) keepEnds(a, b []line) (restA, restB []line) {
	for len(a) > 0 && len(b) > 0 && a[0].id == b[0].id {
		al.keep(a[0], b[0])
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].id == b[len(b)-1].id {
		al.keep(a[len(a)-1], b[len(b)-1])
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// count says how often each id occurs.
func (al *aligner) count(lines []line) []int32 {
	counts := make([]int32, al.distinctLines)
	for _, l := range lines {
		counts[l.id]++
	}
	return counts
}

// shortest returns the matches of a shortest diff, or false if the steps that are left might not pay for it.
func (al *aligner) shortest(a, b []line) ([]match, bool) {
	if len(a) == 0 || len(b) == 0 {
		return nil, true
	}
	length := len(a) + len(b)
	if length > maxLineRunes {
		return nil, false
	}
	// Half is held back, so that a search that fails leaves steps for the smaller parts.
	distance, ok := al.distance(a, b, min(maxDistance, al.steps/2/length))
	if !ok {
		return nil, false
	}
	al.steps -= length * distance
	return diffMatches(a, b), true
}

// distance counts the lines that a shortest diff changes, or reports false if there are more than limit.
// It is the forward search of Myers's algorithm, which go-diff can stop only by a clock.
func (al *aligner) distance(a, b []line, limit int) (int, bool) {
	limit = min(limit, len(a)+len(b))
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return 0, false
	}
	// reach[center+k] is the most lines of a that the changes so far get past, having passed k fewer lines of b.
	center := limit + 1
	reach := make([]int, 2*center+1)
	for changes := 0; changes <= limit; changes++ {
		for k := -changes; k <= changes; k += 2 {
			x := reach[center+k+1] // by adding a line
			if k > -changes {
				x = max(x, reach[center+k-1]+1) // by removing one
			}
			start := x
			for x < len(a) && x-k < len(b) && a[x].id == b[x-k].id {
				x++
			}
			al.steps -= 1 + x - start
			if x >= len(a) && x-k >= len(b) {
				return changes, true
			}
			reach[center+k] = x
		}
	}
	return 0, false
}

func diffMatches(a, b []line) []match {
	runeOf := map[int32]rune{}
	toRunes := func(lines []line) []rune {
		runes := make([]rune, len(lines))
		for i, l := range lines {
			if runeOf[l.id] == 0 {
				runeOf[l.id] = firstLineRune + rune(len(runeOf))
			}
			runes[i] = runeOf[l.id]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	var matches []match
	var at match
	for _, diff := range differ.DiffMainRunes(toRunes(a), toRunes(b), false) {
		for range diff.Text {
			if diff.Type == diffmatchpatch.DiffEqual {
				matches = append(matches, at)
			}
			if diff.Type != diffmatchpatch.DiffInsert {
				at.old++
			}
			if diff.Type != diffmatchpatch.DiffDelete {
				at.new++
			}
		}
	}
	return matches
}

// uniqueMatches pairs the lines that occur once on each side, in the order of a.
func uniqueMatches(a, b []line, inA, inB []int32) []match {
	positionInB := make([]int, len(inB))
	for position, l := range b {
		positionInB[l.id] = position
	}
	var matches []match
	for position, l := range a {
		if inA[l.id] == 1 && inB[l.id] == 1 {
			matches = append(matches, match{old: position, new: positionInB[l.id]})
		}
	}
	return matches
}

// longestInOrder returns the longest selection of matches that is in order on the new side too.
func longestInOrder(matches []match) []match {
	var ends []int // ends[n] is the match that ends the best selection of n+1 so far
	previous := make([]int, len(matches))
	for i, m := range matches {
		n, _ := slices.BinarySearchFunc(ends, m.new, func(end, position int) int { return matches[end].new - position })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	if len(ends) == 0 {
		return nil
	}
	selected := make([]match, len(ends))
	i := ends[len(ends)-1]
	for n := range slices.Backward(selected) {
		selected[n] = matches[i]
		i = previous[i]
	}
	return selected
}
