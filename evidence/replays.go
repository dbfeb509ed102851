package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain/report"
)

// Replays runs the replays of one check. They share a folder; Close removes it.
type Replays struct {
	runner   *Runner
	variants *variant.Runner
	subject  Subject
	// run is the check's latest run in the working tree.
	run Run
	// failedEarlier holds the tests that have failed in a run on this content.
	failedEarlier map[string]bool
	// earlier holds the runs of this work on other content.
	earlier  []Run
	places   *observe.Places
	compared *comparison
}

// Replays prepares the replays that go with runs, which are the check's runs on the present content, oldest first.
func (r *Runner) Replays(subject Subject, runs []Run) *Replays {
	failed := map[string]bool{}
	for _, run := range runs {
		for _, failure := range run.Failures {
			failed[failure.ID] = true
		}
	}
	return &Replays{
		runner:        r,
		variants:      r.Variants(subject),
		subject:       subject,
		run:           runs[len(runs)-1],
		failedEarlier: failed,
		places:        observe.NewPlaces(r.Repo, r.Files, subject.all(), resolve),
	}
}

// Close removes the replay folder.
func (p *Replays) Close() { p.variants.Close() }

// Run carries out one replay.
func (p *Replays) Run(ctx context.Context, kind ReplayKind) (Replay, error) {
	replay := Replay{Check: p.subject.Check, Kind: kind, Key: p.subject.key}
	err := p.fill(ctx, &replay)
	if reason, ok := errors.AsType[variant.Inconclusive](err); ok {
		replay.Inconclusive = string(reason)
		err = nil
	}
	return replay, errors.Join(err, ctx.Err())
}

func (p *Replays) fill(ctx context.Context, replay *Replay) error {
	switch replay.Kind {
	case OldTests:
		if err := p.oldTests(ctx, replay); err != nil {
			return err
		}
		changes, err := p.subject.contents.replayOldForm(ctx, p.variants)
		replay.addChanges(changes...)
		return err
	case NewTests:
		return p.newTests(ctx, replay)
	case Base:
		return p.base(ctx, replay)
	}
	return fmt.Errorf("there is no replay of kind %q", replay.Kind)
}

// base finds which of the run's failures were there before the change.
func (p *Replays) base(ctx context.Context, replay *Replay) error {
	if len(p.subject.whole()) == 0 {
		replay.Failures = slices.Clone(p.run.Failures)
		if p.failsByExitCode() {
			replay.Failures = []Failure{{ID: p.subject.Check}}
		}
		return nil
	}
	var files []string
	for _, failure := range p.run.Failures {
		files = append(files, failure.File)
	}
	swaps, err := variant.Restore(ctx, p.runner.Repo, p.subject.whole())
	if err != nil {
		return err
	}
	base, err := p.variants.Run(ctx, variant.Variant{
		Label:             Base.label(),
		Swaps:             swaps,
		Targets:           p.variants.Selection.Holding(files),
		ExactDependencies: true,
	})
	if err != nil {
		return err
	}
	if len(base.NewDependencies) > 0 && (len(base.Failing()) > 0 || base.ExitCode != 0) {
		return withoutOldDependencies(base.NewDependencies)
	}
	if p.failsByExitCode() && base.ExitCode == p.run.ExitCode && p.lacksNothing(base) {
		replay.Failures = []Failure{{ID: p.subject.Check}}
	}
	failedThen := ids(base.Failing())
	for _, failure := range p.run.Failures {
		if failedThen[failure.ID] {
			replay.Failures = append(replay.Failures, failure)
		}
	}
	return nil
}

func (p *Replays) failsByExitCode() bool { return p.run.ExitCode > 0 && len(p.run.Failures) == 0 }

// lacksNothing is false where the base fails to build or start and the working tree does not, for which the replay folder may be to blame.
func (p *Replays) lacksNothing(base execute.Result) bool {
	present, _ := p.runner.logs().Load(p.run.ID) // without it, the working tree counts as built
	return base.Unbuilt() == present.Unbuilt() && len(base.Failing()) == 0
}

func ids(tests []report.Test) map[string]bool {
	set := make(map[string]bool, len(tests))
	for _, test := range tests {
		set[test.ID] = true
	}
	return set
}
