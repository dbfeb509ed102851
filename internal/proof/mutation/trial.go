package mutation

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/toolchain/report"
)

// Suite is a check whose tests can be run on a mutant, in the replay folder.
type Suite struct {
	Variants *variant.Runner
	// Measure is what its own run showed, and Duration how long that took.
	Measure  proof.Measure
	Duration time.Duration

	// affected holds, by file, the packages whose tests could notice a change to it.
	affected map[string][]string
	controls map[string]execute.Result
	// runsToTheEnd is set once a test has failed without a mutant. The first failure then proves nothing.
	runsToTheEnd bool
}

type fate int

const (
	survived fate = iota
	killed
	unbuilt
)

// try runs the tests that reach a mutant, the nearest first. No run takes longer than left.
func (s *Suite) try(ctx context.Context, m mutant, left func() time.Duration) (fate, error) {
	for stage := 0; ; stage++ {
		targets, exists := s.targets(ctx, m, stage)
		if !exists {
			return survived, nil
		}
		outcome, err := s.tryOn(ctx, m, targets, left)
		if err != nil || outcome != survived || targets == nil {
			return outcome, err
		}
	}
}

// targets returns the tests for one stage of a mutant's trial. Nil stands for all.
func (s *Suite) targets(ctx context.Context, m mutant, stage int) (targets []string, exists bool) {
	selection := s.Variants.Selection
	measured, _ := s.Measure.File(m.file.Path)
	if reaching := selection.Holding(measured.Tests); reaching != nil {
		if stage == 0 {
			return reaching, true
		}
		// Other tests may reach the lines of an emptied function that did not change, or read a table.
		if m.empties() {
			return nil, len(m.file.Lines) < m.file.At(m.function.Body.To-1).Line-m.line
		}
		return nil, m.function == nil || !measured.Run.Has(m.line)
	}
	affected, isKnown := s.affected[m.file.Path]
	own := path.Dir(m.file.Path)
	if stage == 0 && selection.TakesPackages() {
		return []string{own}, true
	}
	if !isKnown {
		affected = selection.Affected(ctx, s.Variants.Executor.Project, []string{m.file.Path})
		s.affected[m.file.Path] = affected
	}
	if affected == nil {
		return nil, true
	}
	others := slices.DeleteFunc(slices.Clone(affected), func(target string) bool { return target == own })
	return others, stage == 1 && len(others) > 0
}

var errBudgetSpent = errors.New("the time budget was spent")

func (s *Suite) tryOn(ctx context.Context, m mutant, targets []string, left func() time.Duration) (fate, error) {
	// A mutant that makes the tests hang is noticed too.
	const slowdown, startUp = 3, 10 * time.Second
	hangsAfter := slowdown*s.Duration + startUp
	limit := min(hangsAfter, left())
	if limit <= 0 {
		return survived, errBudgetSpent
	}
	swap := variant.Overlay(s.Variants.Repo, git.File{Path: m.file.Path, Blob: m.file.Blob}, []byte(m.content()))
	label := fmt.Sprintf("mutant of %s:%d", m.file.Path, m.line)
	result, err := s.Variants.Run(ctx, variant.Variant{
		Label:          label,
		Swaps:          []replayfolder.Swap{swap},
		Targets:        targets,
		Limit:          limit,
		StopsAtFailure: !s.runsToTheEnd,
	})
	_, timedOut := errors.AsType[variant.TimedOut](err)
	switch {
	case timedOut && limit < hangsAfter:
		return survived, errBudgetSpent
	case err != nil && !timedOut:
		return survived, err
	case !timedOut && passes(result):
		return survived, nil
	case result.Unbuilt() && !slices.ContainsFunc(result.Failing(), ranAndFailed):
		return unbuilt, nil
	}
	control, err := s.control(ctx, targets)
	if err != nil || passes(control) {
		return killed, err
	}
	if !s.runsToTheEnd {
		s.runsToTheEnd = true
		return s.tryOn(ctx, m, targets, left)
	}
	return blame(result, control)
}

func passes(result execute.Result) bool { return result.ExitCode == 0 && len(result.Failing()) == 0 }

func ranAndFailed(test report.Test) bool { return !test.Unloaded }

// blame holds a failure against the mutant only if the control, which fails too, does not have it.
func blame(failed, control execute.Result) (fate, error) {
	if len(control.Failing()) == 0 {
		return survived, variant.Inconclusive("the unchanged code fails in the replay folder too; zl doctor --replay says why")
	}
	isNew := func(test report.Test) bool {
		return !slices.ContainsFunc(control.Failing(), func(old report.Test) bool { return old.ID == test.ID })
	}
	if slices.ContainsFunc(failed.Failing(), isNew) {
		return killed, nil
	}
	return survived, nil
}

// control runs the tests on the unchanged code, once for each selection.
func (s *Suite) control(ctx context.Context, targets []string) (execute.Result, error) {
	key := fmt.Sprint(targets, s.runsToTheEnd)
	if result, known := s.controls[key]; known {
		return result, nil
	}
	result, err := s.Variants.Run(ctx, variant.Variant{Label: "control", Targets: targets, StopsAtFailure: !s.runsToTheEnd})
	if err != nil {
		return execute.Result{}, err
	}
	s.controls[key] = result
	return result, nil
}
