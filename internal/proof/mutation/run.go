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

// Run tries the mutants until the budget is spent.
func (j Job) Run(ctx context.Context) (proof.Mutation, error) {
	deadline := j.Now().Add(j.Budget)
	left := func() time.Duration { return deadline.Sub(j.Now()) }
	for _, suite := range j.Suites {
		suite.affected = map[string][]string{}
		suite.controls = map[string]execute.Result{}
	}
	var t tally
	emptied, onLines := j.mutants()
	for _, m := range likeliestFirst(emptied, onLines) {
		if t.hides(m) {
			continue
		}
		outcome, err := j.try(ctx, m, left)
		_, inconclusive := errors.AsType[variant.Inconclusive](err)
		switch {
		case ctx.Err() != nil:
			return proof.Mutation{}, ctx.Err()
		case inconclusive || errors.Is(err, errBudgetSpent):
			t.unreached = append(t.unreached, m)
			t.reason = err.Error()
		case err != nil:
			return proof.Mutation{}, err
		default:
			t.add(m, outcome)
		}
	}
	return t.result(), nil
}

func (j Job) mutants() (emptied, onLines []mutant) {
	for i := range j.Change.Files {
		emptiedInFile, onLinesInFile := mutantsOf(j.withCoverage(&j.Change.Files[i]))
		emptied = append(emptied, emptiedInFile...)
		onLines = append(onLines, onLinesInFile...)
	}
	return emptied, onLines
}

// likeliestFirst spends a short budget where survivors are likely. An old function is emptied last, since its old tests
// nearly always notice that.
func likeliestFirst(emptied, onLines []mutant) []mutant {
	var newFunctions, oldFunctions []mutant
	for _, m := range emptied {
		if m.file.IsNewFunction(m.function) {
			newFunctions = append(newFunctions, m)
		} else {
			oldFunctions = append(oldFunctions, m)
		}
	}
	byRank := slices.SortedStableFunc(slices.Values(onLines), func(a, b mutant) int { return a.rank - b.rank })
	return slices.Concat(newFunctions, byRank, oldFunctions)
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
