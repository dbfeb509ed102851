package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/toolchain/report"
)

const failsControl = "the unchanged tree fails in the replay folder too, so the folder lacks something; checks.<name>.setup can supply it"

// standing is one old test while its results are gathered.
type standing struct {
	results
	test       report.Test
	successors []report.Test
	edit       testedit.Edit
	// wholeCheck marks a check without a report, which stands for its tests.
	wholeCheck bool
	// doubt says why one of the results could not be had.
	doubt string
}

func (s *standing) stateIn(result *observe.Result, test report.Test) observe.State {
	if s.wholeCheck {
		return result.Overall()
	}
	return result.State(test)
}

// judgeEach looks at those that failed first, since a record lists only so many.
func (h *hearing) judgeEach(ctx context.Context, tests []report.Test) error {
	old, err := h.observe(ctx, oldOnNew)
	if err != nil {
		return err
	}
	tests = slices.Clone(tests)
	slices.SortStableFunc(tests, func(a, b report.Test) int { return cmp.Compare(urgency(old.State(b)), urgency(old.State(a))) })
	known := ids(tests)
	for _, test := range tests {
		if h.judged[test.ID] {
			continue
		}
		h.judged[test.ID] = true
		if len(h.changes) == maxListed || test.Group || h.isReportedThroughParent(test) {
			continue
		}
		s := &standing{test: test, successors: h.successors(test, func(other report.Test) bool { return known[other.ID] })}
		s.now = h.stateNow(test, s.successors)
		if err := h.judge(ctx, s, old.State(test)); err != nil {
			return err
		}
	}
	return nil
}

func urgency(old observe.State) int {
	switch old {
	case observe.Fails, observe.Hangs:
		return 2
	case observe.Passes:
		return 0
	}
	return 1
}

// isReportedThroughParent recognises a subtest of a Go test that was dropped, or could not be judged, as a whole.
func (h *hearing) isReportedThroughParent(test report.Test) bool {
	return test.Outcome != report.Failed && slices.ContainsFunc(h.changes, func(change TestChange) bool {
		return (change.Kind == Dropped || change.Kind == Unjudged) && strings.HasPrefix(test.ID, change.ID+"/")
	})
}

func (h *hearing) judge(ctx context.Context, s *standing, old observe.State) error {
	runsNow := s.now.Ran()
	isKnownFailure := h.runner.knownToFail(s.test)
	switch {
	case runsNow && (s.now != observe.Passes || old == observe.Passes || old == observe.Absent):
		return nil
	case s.now == observe.Unknown, old == observe.Absent && !h.missesOldTests(), isKnownFailure && (runsNow || !old.Ran()):
		return nil
	}
	located, _ := h.locate(s.test)
	s.edit = h.edits.Explain(located)
	s.edited = s.edit.Edited()
	earlier, failed := h.failedBefore[s.test.ID]
	s.failedEarlier = failed && !earlier.Unloaded
	switch {
	case old == observe.Passes || isKnownFailure:
		s.old = observe.Passes
	case old.Ran() || s.edited || !runsNow:
		if err := h.settle(ctx, s); err != nil {
			return err
		}
	}
	kind := s.kind()
	if kind == "" {
		return nil
	}
	if !runsNow && h.mayLieOutsideCheck(located.File) {
		return errTooNarrow
	}
	h.changes = append(h.changes, h.describe(s, kind))
	return nil
}

// missesOldTests reports whether the hearing has only the base to learn of the old tests from.
func (h *hearing) missesOldTests() bool { return h.observed[oldOnNew] == h.present }

// mayLieOutsideCheck recognises a file that the check's own command may leave out, though a selection that names it runs it.
func (h *hearing) mayLieOutsideCheck(file string) bool {
	return !h.variants.Selection.OnlyFilters && slices.Contains(h.scope.targets, file) && !h.present.Lists(file)
}

// settle gathers the other results of a test whose old version does not pass on the new code.
func (h *hearing) settle(ctx context.Context, s *standing) error {
	for _, step := range []func(context.Context, *standing) error{h.confirmFailure, h.findAtBase, h.checkControl, h.findOnOldCode} {
		if err := step(ctx, s); err != nil {
			return err
		}
		if s.old == observe.Passes {
			return nil
		}
	}
	return nil
}

// confirmFailure runs the old version again, and takes a test that passes then for flaky.
func (h *hearing) confirmFailure(ctx context.Context, s *standing) error {
	old := h.observed[oldOnNew]
	s.old = s.stateIn(old, s.test)
	if !s.old.Ran() {
		s.doubt = whyUnreplayed(old, s.old)
		return nil
	}
	if s.test.Unloaded {
		s.lacksName = true
	}
	again, err := h.observe(ctx, oldOnNewAgain)
	if err != nil {
		return err
	}
	if s.stateIn(again, s.test) == observe.Passes || h.failedEarlier[s.test.ID] {
		s.old = observe.Passes
		h.flaky = append(h.flaky, s.test.ID)
	}
	return nil
}

func (h *hearing) findAtBase(ctx context.Context, s *standing) error {
	base, err := h.observe(ctx, atBase)
	if err != nil {
		return err
	}
	s.base = s.stateIn(base, h.renamedTest(h.back, s.test))
	switch {
	case s.base <= observe.Passes:
	case len(base.Last.NewDependencies) > 0:
		s.base = observe.Unknown
		s.doubt = string(withoutOldDependencies(base.Last.NewDependencies))
	case s.base == observe.Hangs && !h.waitsFullTime():
		s.base = observe.Unknown
		if s.old == observe.Hangs {
			s.old = observe.Unknown
			s.doubt = "it does not end within " + h.hangLimit().String() + ", at the base either"
		}
	case h.scope.names != nil && s.base != observe.DoesNotBuild: // it may need the tests before it
		return errTooNarrow
	}
	return nil
}

// checkControl voids the failures of a test that the replay folder itself may be the cause of.
func (h *hearing) checkControl(ctx context.Context, s *standing) error {
	neverRan := s.base == observe.Absent && s.old == observe.Absent && !s.now.Ran() && !s.failedEarlier
	if neverRan || !s.old.Ran() && s.base <= observe.Passes && !h.missesOldTests() {
		return nil
	}
	ran, err := h.observe(ctx, control)
	if err != nil {
		return err
	}
	if h.missesOldTests() && ran.State(s.test).Ran() { // where it runs is the cause, and not the code
		s.old = observe.Passes
		s.now = observe.Passes
		return nil
	}
	if !h.failsIn(ran, s) {
		return nil
	}
	if !h.scope.isWhole() {
		return errTooNarrow
	}
	s.old = observe.Unknown
	s.base = observe.Unknown
	s.doubt = cmp.Or(ran.Gap, failsControl)
	return nil
}

// failsIn judges a test that is gone by the tests that fail only in the replay folder: it is one of them if it fails alike.
func (h *hearing) failsIn(control *observe.Result, s *standing) bool {
	if s.wholeCheck || !h.present.ListsTests() && h.run.OK() {
		return control.Overall() != observe.Passes
	}
	if s.now.Ran() {
		return slices.ContainsFunc(s.presentTests(), func(test report.Test) bool {
			return h.present.State(test) == observe.Passes && control.State(test) != observe.Passes
		})
	}
	if control.Gap != "" && len(control.Tests) == 0 {
		return true
	}
	if !s.old.Ran() {
		return slices.ContainsFunc(control.Unfinished(), func(d testedit.Declared) bool { return len(h.present.Of(d)) > 0 })
	}
	return slices.ContainsFunc(control.Tests, func(other report.Test) bool {
		failsOnlyThere := other.Outcome == report.Failed && h.present.State(other) == observe.Passes
		return failsOnlyThere && s.test.Message != "" && cause(other.Message) == cause(s.test.Message)
	})
}

// cause leaves out the place that the last line of a failure's message may start with.
func cause(message string) string {
	line := lastLine(message)
	if place, rest, found := strings.Cut(line, ": "); found && strings.Contains(place, ":") {
		return rest
	}
	return line
}

func (s *standing) presentTests() []report.Test {
	if len(s.successors) == 0 {
		return []report.Test{s.test}
	}
	return s.successors
}

// findOnOldCode tells a test that asks for less from one that asks for something else.
func (h *hearing) findOnOldCode(ctx context.Context, s *standing) error {
	if s.now != observe.Passes || s.wasFailing() || !s.old.Ran() && !s.failedEarlier {
		return nil
	}
	ran, err := h.observe(ctx, newOnOld)
	if err != nil {
		return err
	}
	if len(ran.Last.NewDependencies) > 0 && s.base == observe.Unknown {
		return nil
	}
	s.onOldCode = observe.Passes
	for _, test := range s.presentTests() {
		state := s.stateIn(ran, h.renamedTest(h.back, test))
		if state != observe.Passes && (s.wholeCheck || h.present.State(test) == observe.Passes) {
			s.onOldCode = state
		}
	}
	return nil
}
