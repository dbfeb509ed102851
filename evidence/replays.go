package evidence

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/internal/toolchain/report"
)

const errControl = variant.Inconclusive(
	"the unchanged tree fails in the replay folder too, so the folder lacks something; checks.<name>.setup can supply it",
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
}

// Replays prepares the replays that go with runs, which are the check's runs on the present content, oldest first.
func (r *Runner) Replays(subject Subject, runs []Run) *Replays {
	failed := map[string]bool{}
	for _, run := range runs {
		for _, failure := range run.Failures {
			failed[failure.ID] = true
		}
	}
	variants := &variant.Runner{
		Repo:       r.Repo,
		Policy:     r.Policy,
		Executor:   r.executor(),
		Check:      subject.Check,
		Terms:      Terms(r.Policy, subject.Check),
		Selection:  toolchain.Select(r.project(), r.Policy.Checks[subject.Check]),
		Env:        r.environment,
		ResultsDir: filepath.Join(r.Dir, "replays"),
		Force:      r.Force,
	}
	return &Replays{runner: r, variants: variants, subject: subject, run: runs[len(runs)-1], failedEarlier: failed}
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
		if kind == OldTests {
			replay.Edits, err = p.edits(ctx)
		}
	}
	return replay, errors.Join(err, ctx.Err())
}

func (p *Replays) fill(ctx context.Context, replay *Replay) error {
	switch replay.Kind {
	case OldTests:
		return p.oldTests(ctx, replay)
	case NewTests:
		return p.newTests(ctx, replay)
	case Base:
		return p.base(ctx, replay)
	}
	return fmt.Errorf("there is no replay of kind %q", replay.Kind)
}

// base finds which of the run's failures were there before the change.
func (p *Replays) base(ctx context.Context, replay *Replay) error {
	if len(p.subject.all()) == 0 {
		replay.Failures = slices.Clone(p.run.Failures)
		return nil
	}
	var files []string
	for _, failure := range p.run.Failures {
		files = append(files, failure.File)
	}
	base, err := p.runBase(ctx, p.variants.Selection.Holding(files))
	if err != nil {
		return err
	}
	failedThen := ids(base.Failing())
	for _, failure := range p.run.Failures {
		if failedThen[failure.ID] {
			replay.Failures = append(replay.Failures, failure)
		}
	}
	return nil
}

func (p *Replays) runBase(ctx context.Context, targets []string) (execute.Result, error) {
	swaps, err := variant.Restore(ctx, p.runner.Repo, p.subject.all())
	if err != nil {
		return execute.Result{}, err
	}
	return p.variants.Run(ctx, variant.Variant{Label: Base.label(), Swaps: swaps, Targets: targets})
}

// runControl runs the working tree itself in the replay folder.
func (p *Replays) runControl(ctx context.Context, targets []string) (execute.Result, error) {
	control, err := p.variants.Run(ctx, variant.Variant{Label: "control", Targets: targets})
	if err != nil {
		return execute.Result{}, err
	}
	if len(p.extraFailures(control)) > 0 || control.Unbuilt() {
		return execute.Result{}, errControl
	}
	return control, nil
}

// extraFailures lists a replay's failures that the run in the working tree does not have.
func (p *Replays) extraFailures(replayed execute.Result) []report.Test {
	if !replayed.ListsTests() {
		if replayed.ExitCode == 0 || replayed.Unbuilt() {
			return nil
		}
		return []report.Test{{ID: p.subject.Check}}
	}
	// The record lists only the first failures, and the run's result may be on another machine, so both are asked.
	present, _ := p.runner.logs().Load(p.run.ID)
	failsNow := ids(present.Failing())
	for _, failure := range p.run.Failures {
		failsNow[failure.ID] = true
	}
	return slices.DeleteFunc(replayed.Failing(), func(test report.Test) bool {
		return test.Unloaded || failsNow[test.ID] || p.runner.knownToFail(test)
	})
}

// listDropped lists the tests that ran before and do not run now, except those that are reported otherwise.
// A test that kept its name has moved, and is not dropped.
func (p *Replays) listDropped(ctx context.Context, replay *Replay, before execute.Result, targets []string, except []report.Test) error {
	if !before.ListsTests() {
		return nil
	}
	present, err := p.presentResult(ctx, targets)
	if err != nil {
		return err
	}
	ranBefore := ids(before.Tests(executed))
	runsNow := ids(present.Tests(executed))
	reported := ids(except)
	newNames := map[string]bool{}
	for _, test := range present.Tests(executed) {
		if !ranBefore[test.ID] {
			newNames[test.Name] = true
		}
	}
	dropped := before.Tests(func(test report.Test) bool {
		gone := executed(test) && !runsNow[test.ID] && !newNames[test.Name]
		return gone && !reported[test.ID] && !test.Group
	})
	replay.Dropped = p.describe(ctx, dropped)
	return nil
}

// presentResult returns the result in the working tree, or that of the control if it is no longer on this machine.
func (p *Replays) presentResult(ctx context.Context, targets []string) (execute.Result, error) {
	if present, found := p.runner.logs().Load(p.run.ID); found {
		return present, nil
	}
	return p.runControl(ctx, targets)
}

func executed(test report.Test) bool { return test.Outcome != report.Skipped && !test.Unloaded }

func ids(tests []report.Test) map[string]bool {
	set := make(map[string]bool, len(tests))
	for _, test := range tests {
		set[test.ID] = true
	}
	return set
}
