package evidence

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain/report"
)

// newTests looks for a test that fails on the old code and passes on the new.
func (p *Replays) newTests(ctx context.Context, replay *Replay) error {
	if len(p.subject.code) == 0 {
		return nil
	}
	if err := p.replayNewTestFiles(ctx, replay); err != nil {
		return err
	}
	if len(replay.Failures) > 0 {
		return nil
	}
	inline, err := p.changedInlineTests(ctx)
	if err != nil {
		return err
	}
	if len(inline) == 0 {
		return nil
	}
	return variant.Inconclusive("the new tests are inside source files (" + inline[0].File + "), and cannot be replayed apart from their code")
}

// replayNewTestFiles tries the changed tests first, since they are the likeliest to notice the bug,
// and then all tests that the change can affect.
func (p *Replays) replayNewTestFiles(ctx context.Context, replay *Replay) error {
	swaps, err := variant.Restore(ctx, p.runner.Repo, p.subject.code)
	if err != nil {
		return err
	}
	judge := func(targets []string) error {
		return p.judgeNewTests(ctx, replay, variant.Variant{Label: NewTests.label(), Swaps: swaps, Targets: targets})
	}
	changed := p.variants.Selection.Holding(changedPaths(p.subject.tests))
	if changed == nil {
		return judge(p.affectedTargets(ctx))
	}

	err = judge(changed)
	_, inconclusive := errors.AsType[variant.Inconclusive](err)
	if len(replay.Failures) > 0 || err != nil && !inconclusive {
		return err
	}
	if errors.Is(err, errControl) {
		return judge(nil) // the fault may lie in running only some tests
	}
	if affected := p.affectedTargets(ctx); !slices.Equal(affected, changed) {
		return judge(affected)
	}
	return err
}

func (p *Replays) affectedTargets(ctx context.Context) []string {
	files := changedPaths(slices.Concat(p.subject.code, p.subject.tests))
	return p.variants.Selection.Affected(ctx, p.runner.project(), files)
}

func (p *Replays) judgeNewTests(ctx context.Context, replay *Replay, old variant.Variant) error {
	replayed, err := p.variants.Run(ctx, old)
	if err != nil {
		return err
	}
	if !replayed.ListsTests() && !p.run.OK() {
		return variant.Inconclusive("the check fails on the new code too")
	}
	noticed := p.extraFailures(replayed)
	if len(noticed) > 0 {
		control, err := p.runControl(ctx, old.Targets)
		if err != nil {
			return err
		}
		if replayed.ListsTests() {
			replay.Silenced = listFailures(p.runner.Files, silenced(noticed, control))
			noticed = p.fixed(noticed, control)
		}
	}
	replay.Failures = listFailures(p.runner.Files, noticed)
	if len(noticed) == 0 && replayed.Unbuilt() {
		return variant.Inconclusive("the new tests do not build or import with the old code")
	}
	return p.listDropped(ctx, replay, replayed, old.Targets, replayed.Failing())
}

// silenced picks, from the tests that fail on the old code, those that do not run on the new.
func silenced(failures []report.Test, control execute.Result) []report.Test {
	passes := ids(control.WithOutcome(report.Passed))
	fails := ids(control.Failing())
	return slices.DeleteFunc(slices.Clone(failures), func(test report.Test) bool {
		isCase := strings.ContainsAny(test.Name, "/[") // its name may come from the code
		return passes[test.ID] || fails[test.ID] || standsForSuite(test) || isCase
	})
}

// fixed picks, from the tests that fail on the old code, those that steadily pass on the new.
func (p *Replays) fixed(failures []report.Test, control execute.Result) []report.Test {
	passes := ids(control.WithOutcome(report.Passed))
	return slices.DeleteFunc(slices.Clone(failures), func(test report.Test) bool {
		passesNow := passes[test.ID] || standsForSuite(test)
		flaky := p.failedEarlier[test.ID] && p.run.OK()
		return !passesNow || flaky
	})
}

// standsForSuite recognises a whole file or package that failed. It has no line of its own once it passes.
func standsForSuite(test report.Test) bool { return test.ID == test.Name }
