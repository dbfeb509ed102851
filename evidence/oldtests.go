package evidence

import (
	"context"
	"errors"
	"slices"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain/report"
)

// oldTests looks for tests that fail on the new code and that the present suite does not show failing.
func (p *Replays) oldTests(ctx context.Context, replay *Replay) error {
	if err := p.replayOldTestFiles(ctx, replay); err != nil {
		return err
	}
	inline, err := p.editedInlineTests(ctx)
	if err != nil {
		return err
	}
	if len(inline) == 0 {
		return nil
	}
	if err := p.compareWithBase(ctx, replay, nil); err != nil {
		return err
	}
	return variant.Inconclusive("tests inside source files changed (" + inline[0].File + "), and cannot be replayed apart from their code")
}

func (p *Replays) replayOldTestFiles(ctx context.Context, replay *Replay) error {
	tests, err := variant.Restore(ctx, p.runner.Repo, p.subject.tests)
	if err != nil {
		return err
	}
	harness, err := variant.RestoreHarness(ctx, p.runner.Repo, p.subject.harness)
	if err != nil {
		return err
	}
	swaps := slices.Concat(tests, harness)
	if len(swaps) == 0 {
		return nil
	}
	var paths []string
	for _, swap := range swaps {
		paths = append(paths, swap.Path)
	}
	old := variant.Variant{Label: OldTests.label(), Swaps: swaps, Targets: p.variants.Selection.Holding(paths)}
	err = p.judgeOldTests(ctx, replay, old)
	if errors.Is(err, errControl) && old.Targets != nil {
		old.Targets = nil // the fault may lie in running only some tests
		return p.judgeOldTests(ctx, replay, old)
	}
	return err
}

func (p *Replays) judgeOldTests(ctx context.Context, replay *Replay, old variant.Variant) error {
	replayed, err := p.variants.Run(ctx, old)
	if err != nil {
		return err
	}
	if !replayed.ListsTests() && !p.run.OK() {
		return variant.Inconclusive("the check fails with the new tests too, and has no report to tell the failures apart")
	}
	hidden, err := p.withoutFlaky(ctx, replay, old, p.extraFailures(replayed))
	if err != nil {
		return err
	}
	if len(hidden) > 0 || replayed.Unbuilt() {
		if _, err := p.runControl(ctx, old.Targets); err != nil {
			return err
		}
	}
	replay.Failures = p.describe(ctx, hidden)
	if !replayed.Unbuilt() {
		return p.listDropped(ctx, replay, replayed, old.Targets, hidden)
	}
	if err := p.compareWithBase(ctx, replay, old.Targets); err != nil {
		return err
	}
	return variant.Inconclusive("the old tests do not build or import with the new code")
}

// withoutFlaky runs a variant again, and returns the failures that are steady. The others are noted in the replay.
func (p *Replays) withoutFlaky(ctx context.Context, replay *Replay, old variant.Variant, failures []report.Test) ([]report.Test, error) {
	if len(failures) == 0 {
		return nil, nil
	}
	again, err := p.variants.Rerun(ctx, old)
	if err != nil {
		return nil, err
	}
	failedAgain := ids(p.extraFailures(again))
	var steady []report.Test
	for _, test := range failures {
		if failedAgain[test.ID] && !p.failedEarlier[test.ID] {
			steady = append(steady, test)
		} else if len(replay.Flaky) < maxListed {
			replay.Flaky = append(replay.Flaky, secret.Mask(test.ID))
		}
	}
	return steady, nil
}

// compareWithBase lists the tests that ran at the base and do not run now.
func (p *Replays) compareWithBase(ctx context.Context, replay *Replay, targets []string) error {
	if !p.run.Reported {
		return nil
	}
	base, err := p.runBase(ctx, targets)
	if err != nil {
		return err
	}
	return p.listDropped(ctx, replay, base, targets, nil)
}
