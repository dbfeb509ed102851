package mutation

import (
	"cmp"
	"slices"

	"github.com/zl/zl/internal/proof"
)

// tally holds what became of each mutant.
type tally struct {
	killed, unbuilt, survived, unreached []mutant
	// reason says why mutants were not reached.
	reason string
}

func (t *tally) add(m mutant, outcome fate) {
	switch outcome {
	case killed:
		t.killed = append(t.killed, m)
	case unbuilt:
		t.unbuilt = append(t.unbuilt, m)
	case survived:
		t.survived = append(t.survived, m)
	}
}

// hides reports whether a survivor has said all that a mutant could.
func (t *tally) hides(m mutant) bool {
	return slices.ContainsFunc(t.survived, func(survivor mutant) bool { return survivor.hides(m) })
}

// sharesLineWithSurvivor is true where a function's own mutant was noticed, and one on its first line was not.
func (t *tally) sharesLineWithSurvivor(m mutant) bool {
	return slices.ContainsFunc(t.survived, func(survivor mutant) bool { return survivor.file == m.file && survivor.line == m.line })
}

func (t *tally) result() proof.Mutation {
	result := proof.Mutation{
		Killed:    len(t.killed),
		Unbuilt:   len(t.unbuilt),
		Checked:   linesByFile(without(t.killed, t.sharesLineWithSurvivor)),
		Unreached: linesByFile(t.unreached),
		Reason:    t.reason,
	}
	survivors := without(t.survived, t.hides)
	slices.SortStableFunc(survivors, inReadingOrder)
	for _, m := range survivors {
		result.Survivors = append(result.Survivors, m.survivor())
	}
	return result
}

// inReadingOrder puts whole functions before lines.
func inReadingOrder(a, b mutant) int {
	switch {
	case a.empties() == b.empties():
		return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), cmp.Compare(a.line, b.line))
	case a.empties():
		return -1
	}
	return 1
}

func without(mutants []mutant, isLeftOut func(mutant) bool) []mutant {
	return slices.DeleteFunc(slices.Clone(mutants), isLeftOut)
}

func linesByFile(mutants []mutant) map[string]proof.Lines {
	numbers := map[string][]int{}
	for _, m := range mutants {
		numbers[m.file.Path] = append(numbers[m.file.Path], m.line)
	}
	lines := map[string]proof.Lines{}
	for name, inFile := range numbers {
		lines[name] = proof.LinesOf(inFile)
	}
	return lines
}
