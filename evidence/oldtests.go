package evidence

import (
	"context"
	"errors"
	"slices"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain/report"
)

// errTooNarrow says that a result may come from running only some of the tests.
var errTooNarrow = errors.New("more tests must be run")

// oldTests finds what the change did to each test: first by its edits to tests and harness, and then by its code.
func (p *Replays) oldTests(ctx context.Context, replay *Replay) error {
	replay.Earlier = p.earlierDigest()
	if !p.runner.Policy.Checks[p.subject.Check].Tests {
		return nil
	}
	c, err := p.compare(ctx)
	if reason, ok := errors.AsType[variant.Inconclusive](err); ok {
		replay.addChanges(p.unjudgedCheck(string(reason)))
		return nil
	}
	if err != nil {
		return err
	}
	edited, err := c.judgeEdits(ctx)
	if err != nil {
		return err
	}
	silenced, err := c.judgeSilenced(ctx, edited.judged)
	if err != nil {
		return err
	}
	replay.addChanges(slices.Concat(edited.changes, silenced.changes, c.lost)...)
	for _, id := range edited.flaky[:min(len(edited.flaky), maxListed)] {
		replay.Flaky = append(replay.Flaky, secret.Mask(id))
	}
	return nil
}

func (p *Replays) unjudgedCheck(reason string) TestChange {
	changed := slices.Concat(p.subject.tests, p.subject.harness)
	parts := []string{}
	for _, change := range changed {
		parts = append(parts, change.Path, string(change.Old), string(change.New))
	}
	return TestChange{
		Failure: Failure{ID: p.subject.Check},
		Kind:    Unjudged,
		Detail:  reason,
		Edit:    shortDigest(parts...),
		Causes:  changedPaths(changed),
	}
}

// judgeEdits replays the old tests that the edits can affect, and more of them only if that leaves a doubt.
func (c *comparison) judgeEdits(ctx context.Context) (*hearing, error) {
	within, needed, err := c.scopeOfEdits(ctx, c.versions, c.present)
	if err != nil || !needed {
		return c.newHearing(scope{}), err
	}
	for {
		h := c.newHearing(within)
		err := h.judgeEdits(ctx)
		if !errors.Is(err, errTooNarrow) {
			return h, err
		}
		within = within.wider()
	}
}

func (h *hearing) judgeEdits(ctx context.Context) error {
	old, err := h.observe(ctx, oldOnNew)
	if err != nil {
		return err
	}
	if !old.ListsTests() && old.Gap == "" || !old.ListsTests() && !h.present.ListsTests() {
		return h.judgeByExitCode(ctx, old)
	}
	tests := old.Tests
	if old.Gap != "" || len(old.Unfinished()) > 0 {
		tests, err = h.withUnreplayed(ctx, old)
		if err != nil {
			return err
		}
	}
	if err := h.judgeEach(ctx, tests); err != nil {
		return err
	}
	// Tests may be missing from the replay that no edit is seen to reach, as when the harness changed.
	if old.Gap != "" && !slices.ContainsFunc(h.changes, func(change TestChange) bool { return change.Kind == Unjudged }) {
		h.changes = append(h.changes, h.describeCheck(Unjudged, whyUnreplayed(old, observe.Unknown)))
	}
	return nil
}

// withUnreplayed adds to the tests of a replay those that it lacks: the base's, or else those that the old texts declare.
func (h *hearing) withUnreplayed(ctx context.Context, old *observe.Result) ([]report.Test, error) {
	base, err := h.observe(ctx, atBase)
	if err != nil {
		return nil, err
	}
	tests := slices.Concat(old.Tests, h.renamedTests(base.Tests))
	for _, declared := range slices.Concat(old.Unfinished(), h.edits.Reached()) {
		if slices.ContainsFunc(tests, func(test report.Test) bool { return h.places.Declares(declared, test) }) {
			continue
		}
		if present := h.present.Of(declared); len(present) > 0 {
			tests = append(tests, present...)
		} else {
			tests = append(tests, h.places.TestOf(declared))
		}
	}
	return tests, nil
}

// judgeByExitCode lets a check without a report stand for its tests.
func (h *hearing) judgeByExitCode(ctx context.Context, old *observe.Result) error {
	state := old.Overall()
	switch {
	case state == observe.Passes:
		return nil
	case h.present.ListsTests() && !h.scope.isWhole(): // a runner may fail for having found no test to run
		return errTooNarrow
	case !h.run.OK():
		const reason = "the check fails with the new tests too, and has no report to tell the failures apart"
		h.changes = append(h.changes, h.describeCheck(Unjudged, reason))
		return nil
	case state == observe.Unknown:
		h.changes = append(h.changes, h.describeCheck(Unjudged, whyUnreplayed(old, state)))
		return nil
	}
	s := &standing{results: results{now: observe.Passes, edited: true}, test: report.Test{ID: h.subject.Check}, wholeCheck: true}
	if h.deletesTests() {
		s.now = observe.Absent
	}
	if err := h.settle(ctx, s); err != nil {
		return err
	}
	// The old harness reached no runner. Without the base's dependencies, the runner itself may be what is missing.
	if h.present.ListsTests() && s.base == observe.Unknown && s.old != observe.Passes {
		s.old = observe.Unknown
	}
	if kind := s.kind(); kind != "" {
		change := h.describeCheck(kind, s.doubt)
		change.Replayed = s.old.Ran()
		h.changes = append(h.changes, change)
	}
	return nil
}

// deletesTests reports whether more tests went than came, which is all that can be said without a report.
func (v *versions) deletesTests() bool {
	files := 0
	for _, file := range v.renamed {
		switch {
		case !isRunnable(file):
		case file.New == "":
			files--
		case file.Old == "":
			files++
		}
	}
	for _, test := range v.edits.Reached() {
		if _, stays := v.edits.Successor(test.Test()); !stays {
			return true
		}
	}
	return files < 0
}

func whyUnreplayed(old *observe.Result, state observe.State) string {
	switch {
	case state == observe.DoesNotBuild:
		return "its old version does not build or import with the new code"
	case state == observe.Absent:
		return "the new code keeps it from running"
	case old.Gap == observe.Unbuilt:
		return "the old tests do not build or import with the new code"
	}
	return old.Gap
}
