package evidence

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/missing"
	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain/report"
)

const (
	errNewUnbuilt  = variant.Inconclusive("the new tests do not build or import with the old code")
	errOnlyMissing = variant.Inconclusive("the new tests fail on the old code only because it lacks a name or a file")
)

// newTests looks for a test that fails on the old code and passes on the new. It tries the changed tests first,
// since they are the likeliest to notice the bug, and then all tests that the change can affect.
func (p *Replays) newTests(ctx context.Context, replay *Replay) error {
	if len(p.subject.code) == 0 {
		return nil
	}
	c, err := p.compare(ctx)
	if err != nil {
		return err
	}
	changed := c.targetsOf(c.versions, changedPaths(p.subject.tests))
	if changed != nil {
		err = c.newHearing(scope{targets: changed}).prove(ctx, replay)
		if _, inconclusive := errors.AsType[variant.Inconclusive](err); len(replay.Failures) > 0 || err != nil && !inconclusive {
			return err
		}
	}
	var affected []string
	if !errors.Is(err, variant.Inconclusive(failsControl)) { // else the fault may lie in running only some tests
		affected = p.variants.Selection.Affected(ctx, p.runner.project(), changedPaths(slices.Concat(p.subject.code, p.subject.tests)))
	}
	if changed != nil && slices.Equal(affected, changed) {
		return err
	}
	return c.newHearing(scope{targets: affected}).prove(ctx, replay)
}

// prove notes the tests that fail on the old code by what it does, and not by what it lacks.
func (h *hearing) prove(ctx context.Context, replay *Replay) error {
	ran, err := h.observe(ctx, newOnOld)
	if err != nil {
		return err
	}
	if !ran.ListsTests() {
		return h.proveByExitCode(ctx, replay, ran)
	}
	failing := slices.DeleteFunc(h.renamedTests(ran.Tests), func(test report.Test) bool { return test.Outcome != report.Failed || test.Group })
	for _, hung := range ran.Hung() {
		failing = append(failing, h.present.Of(hung)...)
	}
	failing = slices.DeleteFunc(failing, func(test report.Test) bool {
		return h.present.State(test) == observe.Fails || h.runner.knownToFail(test) || h.failedEarlier[test.ID] && h.run.OK()
	})
	lacking := h.missingNames()
	noticed := slices.DeleteFunc(slices.Clone(failing), func(test report.Test) bool {
		return test.Unloaded || lacking.Explain(test.Message, h.presentText(test))
	})
	switch {
	case len(noticed) > 0:
		return h.confirmProof(ctx, replay, ran, noticed)
	case ran.Gap == observe.Unbuilt, len(ran.Unfinished()) > 0:
		return errNewUnbuilt
	case ran.Gap != "":
		return variant.Inconclusive(ran.Gap)
	case len(failing) > 0:
		return errOnlyMissing
	}
	return nil
}

func (h *hearing) confirmProof(ctx context.Context, replay *Replay, ran *observe.Result, noticed []report.Test) error {
	if lists := ran.Last.NewDependencies; len(lists) > 0 {
		return withoutOldDependencies(lists)
	}
	unchanged, err := h.observe(ctx, control)
	if err != nil {
		return err
	}
	var fixed, silenced []report.Test
	failedControl := false
	for _, test := range noticed {
		isCase := strings.ContainsAny(test.Name, "/[") // its name may come from the code
		switch there := unchanged.State(test); {
		case there == observe.Passes && h.present.State(test) == observe.Passes:
			fixed = append(fixed, test)
		case there == observe.Absent && !h.present.State(test).Ran() && !isCase:
			silenced = append(silenced, test)
		case h.present.State(test) == observe.Passes:
			failedControl = true
		}
	}
	replay.Failures = listFailures(h.runner.Files, fixed)
	replay.Silenced = listFailures(h.runner.Files, silenced)
	replay.Changes = nil
	for _, failure := range replay.Silenced {
		change := TestChange{Failure: failure, Kind: Unfixed, Detail: "the new code keeps it from running"}
		h.blameCode(&change)
		replay.Changes = append(replay.Changes, change)
	}
	if len(fixed) == 0 && failedControl {
		return variant.Inconclusive(failsControl)
	}
	return nil
}

func (h *hearing) proveByExitCode(ctx context.Context, replay *Replay, ran *observe.Result) error {
	switch state := ran.Overall(); {
	case !h.run.OK():
		return variant.Inconclusive("the check fails on the new code too")
	case state == observe.Passes:
		return nil
	case ran.Gap == observe.Unbuilt:
		return errNewUnbuilt
	case state == observe.Unknown:
		return variant.Inconclusive(ran.Gap)
	case h.missingNames().Explain(ran.Last.Tail, ""):
		return errOnlyMissing
	case len(ran.Last.NewDependencies) > 0:
		return withoutOldDependencies(ran.Last.NewDependencies)
	}
	unchanged, err := h.observe(ctx, control)
	if err != nil {
		return err
	}
	if unchanged.Overall() != observe.Passes {
		return variant.Inconclusive(failsControl)
	}
	replay.Failures = []Failure{{ID: h.subject.Check}}
	return nil
}

func withoutOldDependencies(lists []string) variant.Inconclusive {
	const advice = " changed, and the base could not be run with its own dependencies; checks.<name>.setup can install them"
	return variant.Inconclusive(text.Some(lists) + advice)
}

// missingNames finds the names and files that the new code has and the old code lacks.
func (c *comparison) missingNames() missing.Names {
	old := missing.Side{}
	present := missing.Side{}
	for _, change := range c.subject.code {
		file := sideOf(c.code, change.Path)
		if change.Old != "" {
			old[change.Path] = file.Old
		}
		if change.New != "" {
			present[change.Path] = file.New
		}
	}
	return missing.From(old, present)
}

// presentText returns a test's own lines in the working tree, or its whole file if they are not found.
func (c *comparison) presentText(test report.Test) string {
	file := c.places.Resolve(test.File)
	source := c.places.Text(file)
	span, found := testedit.Find(source, testedit.Test{ID: test.ID, Name: test.Name, File: file})
	if !found {
		return source
	}
	return strings.Join(strings.Split(source, "\n")[span.First-1:span.Last], "\n")
}
