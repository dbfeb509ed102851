package mutation

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/newcode"
)

// Job is the mutants of one change.
type Job struct {
	Change newcode.Change
	Suites []*Suite
	Budget time.Duration
	Now    func() time.Time
}

// Run empties each changed function first, since that finds the most for its time, and then tries the mutants of lines.
func (j Job) Run(ctx context.Context) (proof.Mutation, error) {
	deadline := j.Now().Add(j.Budget)
	left := func() time.Duration { return deadline.Sub(j.Now()) }
	for _, suite := range j.Suites {
		suite.affected = map[string][]string{}
		suite.controls = map[string]execute.Result{}
	}
	t := tally{checked: map[string][]int{}, unreached: map[string][]int{}}
	for _, m := range j.mutants() {
		if slices.ContainsFunc(t.survived, func(survivor mutant) bool { return survivor.hides(m) }) {
			continue
		}
		outcome, err := j.try(ctx, m, left)
		_, inconclusive := errors.AsType[variant.Inconclusive](err)
		switch {
		case ctx.Err() != nil:
			return proof.Mutation{}, ctx.Err()
		case inconclusive || errors.Is(err, errBudgetSpent):
			t.unreached[m.file.Path] = append(t.unreached[m.file.Path], m.line)
			t.Reason = err.Error()
		case err != nil:
			return proof.Mutation{}, err
		default:
			t.add(m, outcome)
		}
	}
	t.Checked = linesByFile(t.checked)
	t.Unreached = linesByFile(t.unreached)
	return t.Mutation, nil
}

func (j Job) mutants() []mutant {
	var first, second []mutant
	for i := range j.Change.Files {
		emptied, onLines := mutantsOf(j.withCoverage(&j.Change.Files[i]))
		first = append(first, emptied...)
		second = append(second, onLines...)
	}
	return append(first, second...)
}

// withCoverage takes all new lines to have run where no check could measure them.
func (j Job) withCoverage(file *newcode.File) *source {
	var measured []proof.MeasuredFile
	for _, suite := range j.Suites {
		if found, isListed := suite.Measure.File(file.Path); isListed {
			measured = append(measured, found)
		}
	}
	if merged := newcode.Merge(measured); len(merged) > 0 && merged[0].Unmeasured == "" {
		return &source{File: file, run: merged[0].Run, notRun: merged[0].NotRun}
	}
	return &source{File: file, run: proof.LinesOf(file.Executable())}
}

// try gives a mutant to each check that may reach it, until one notices it.
func (j Job) try(ctx context.Context, m mutant, left func() time.Duration) (fate, error) {
	suites := slices.DeleteFunc(slices.Clone(j.Suites), func(s *Suite) bool {
		return !glob.Match(s.Variants.Policy.Checks[s.Variants.Check].Paths, m.file.Path)
	})
	runsFile := func(s *Suite) bool {
		measured, _ := s.Measure.File(m.file.Path)
		return len(measured.Run) > 0
	}
	if slices.ContainsFunc(suites, runsFile) {
		suites = slices.DeleteFunc(suites, func(s *Suite) bool { return !runsFile(s) })
	}
	if len(suites) == 0 {
		return survived, variant.Inconclusive("no check with tests covers " + m.file.Path)
	}
	for _, suite := range suites {
		outcome, err := suite.try(ctx, m, left)
		if err != nil || outcome != survived {
			return outcome, err
		}
	}
	return survived, nil
}

type tally struct {
	proof.Mutation
	checked, unreached map[string][]int
	survived           []mutant
}

func (t *tally) add(m mutant, outcome fate) {
	switch outcome {
	case killed:
		t.Killed++
		t.checked[m.file.Path] = append(t.checked[m.file.Path], m.line)
	case unbuilt:
		t.Unbuilt++
	case survived:
		t.Survivors = append(t.Survivors, m.survivor())
		// On one line, a function's own mutant may have been noticed before this one was not.
		t.checked[m.file.Path] = slices.DeleteFunc(t.checked[m.file.Path], func(line int) bool { return line == m.line })
		t.survived = append(t.survived, m)
	}
}

func linesByFile(numbers map[string][]int) map[string]proof.Lines {
	lines := map[string]proof.Lines{}
	for name, inFile := range numbers {
		if len(inFile) > 0 {
			lines[name] = proof.LinesOf(inFile)
		}
	}
	return lines
}
