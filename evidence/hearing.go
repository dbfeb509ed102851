package evidence

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/check/observe"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/git"
)

// side is one combination of tests and code.
type side int

const (
	oldOnNew side = iota
	// oldOnNewAgain tells a steady failure from a flaky one.
	oldOnNewAgain
	// control is the working tree itself in the replay folder.
	control
	atBase
	newOnOld
)

func (s side) label() string {
	return [...]string{OldTests.label(), OldTests.label(), "control", Base.label(), NewTests.label()}[s]
}

// A replay is taken to hang after some times the duration of the check's own run, plus a time to build it afresh.
const (
	hangFactor = 4
	hangGrace  = 30 * time.Second
)

// hearing judges the tests of one scope. It runs each side at most once, and only when a test needs it.
type hearing struct {
	*comparison
	scope    scope
	observed map[side]*observe.Result

	changes []TestChange
	flaky   []string
	// judged holds the ids of the tests that it has looked at.
	judged map[string]bool
}

func (c *comparison) newHearing(within scope) *hearing {
	return &hearing{comparison: c, scope: within, observed: map[side]*observe.Result{}, judged: map[string]bool{}}
}

func (p *Replays) hangLimit() time.Duration {
	return (hangGrace + hangFactor*time.Duration(p.run.DurationMS)*time.Millisecond).Round(time.Second)
}

// waitsFullTime reports whether a test that times out in a replay would do so in the check itself.
func (p *Replays) waitsFullTime() bool {
	limit := p.runner.Policy.Checks[p.subject.Check].Limit()
	return limit > 0 && limit <= p.hangLimit()
}

func (h *hearing) observe(ctx context.Context, which side) (*observe.Result, error) {
	// With the same code, the old tests on the new code are the base, and the new tests on the old code are the control.
	if len(h.subject.code) == 0 && which == newOnOld {
		which = control
	}
	onlyTestsChanged := len(h.subject.code) == 0 && len(h.subject.harness) == 0 && h.renames.Empty()
	if old := h.observed[oldOnNew]; onlyTestsChanged && which == atBase && old != nil {
		return old, nil
	}
	if result := h.observed[which]; result != nil {
		return result, nil
	}
	result, err := h.runSide(ctx, which)
	if reason, ok := errors.AsType[variant.Inconclusive](err); ok {
		result = observe.Nothing(h.places, string(reason))
	} else if err != nil {
		return nil, err
	}
	h.observed[which] = result
	return result, nil
}

func (h *hearing) runSide(ctx context.Context, which side) (*observe.Result, error) {
	swaps, err := h.swapsFor(ctx, which)
	if err != nil {
		return nil, err
	}
	request := observe.Request{
		Variant: variant.Variant{Label: which.label(), Swaps: swaps, Targets: h.scope.targets, Names: h.scope.names, Limit: h.hangLimit()},
		Fresh:   which == oldOnNewAgain,
	}
	if which == oldOnNew || which == oldOnNewAgain || which == atBase && h.renames.Empty() {
		request.MayHang = h.edits.Reached
	}
	return observe.Observer{Variants: h.variants, Places: h.places}.Observe(ctx, request)
}

func (h *hearing) swapsFor(ctx context.Context, which side) ([]replayfolder.Swap, error) {
	switch which {
	case oldOnNew, oldOnNewAgain:
		return h.versions.oldTests, nil
	case atBase:
		return variant.Restore(ctx, h.runner.Repo, slices.DeleteFunc(h.subject.all(), h.isLost))
	case newOnOld:
		return h.onOldCode(ctx, h.versions)
	}
	return nil, nil
}

func (v *versions) isLost(change git.Change) bool {
	return slices.ContainsFunc(v.lost, func(lost TestChange) bool { return lost.File == change.Path })
}

// lastLine returns the part of a failure's message that is most likely to name its cause.
func lastLine(message string) string {
	message = strings.TrimSpace(message)
	return strings.TrimSpace(message[strings.LastIndexByte(message, '\n')+1:])
}
