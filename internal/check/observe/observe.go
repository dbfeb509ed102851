// Package observe runs a variant until each of its tests has a result of its own. A test that does not build, that hangs
// or that ends the process is taken out, and the rest are run again, so that it voids only itself.
package observe

import (
	"context"
	"errors"
	"slices"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/toolchain/report"
)

const (
	maxRounds = 12
	// maxHangs bounds how often one observation waits for the time limit.
	maxHangs = 3
	// maxTriedAlone bounds how many tests are run one by one to find those that hang.
	maxTriedAlone = 6
)

// Observer observes the variants of one check.
type Observer struct {
	Variants *variant.Runner
	Places   *Places
}

// Request is a variant to observe.
type Request struct {
	variant.Variant
	// Fresh ignores cached results.
	Fresh bool
	// MayHang lists the tests to try alone if the run times out and the runner does not say where. It may be nil.
	MayHang func() []testedit.Declared
}

// Observe returns an error only for a fault. What keeps tests from running is a part of the result.
func (o Observer) Observe(ctx context.Context, request Request) (*Result, error) {
	w := &watch{Observer: o, request: request, tree: newTree(o.Places, request.Swaps), result: &Result{places: o.Places}}
	for range maxRounds {
		again, err := w.round(ctx)
		if reason, ok := errors.AsType[variant.Inconclusive](err); ok {
			w.result.Gap = string(reason)
			return w.result, ctx.Err()
		}
		if err != nil || !again {
			return w.result, err
		}
	}
	return w.result, nil
}

// watch is one observation.
type watch struct {
	Observer
	request Request
	tree    *tree
	result  *Result
	hangs   int
}

// round runs the variant once, and reports whether something was taken out that kept other tests from running.
func (w *watch) round(ctx context.Context) (again bool, err error) {
	ran, timedOut, err := w.run(ctx, w.tree)
	if err != nil {
		return false, err
	}
	known := len(w.result.Tests)
	w.result.add(ran)
	w.result.TimedOut = timedOut
	w.result.Gap = gapIn(ran, timedOut)
	if w.result.Gap == "" {
		return false, nil
	}
	if timedOut {
		return w.takeOutHung(ctx, ran)
	}
	repaired, err := w.takeOutUnbuilt(ctx, ran)
	if err != nil || repaired {
		return repaired, err
	}
	// A failing test may have ended the run early. Where the last run reached no new test, that was not the cause.
	if len(w.result.Tests) == known {
		return false, nil
	}
	return w.takeOut(ctx, ran.Failing())
}

func (w *watch) run(ctx context.Context, files *tree) (ran execute.Result, timedOut bool, err error) {
	v := w.request.Variant
	v.Swaps = files.swaps
	if w.request.Fresh {
		ran, err = w.Variants.Rerun(ctx, v)
	} else {
		ran, err = w.Variants.Run(ctx, v)
	}
	if _, ok := errors.AsType[variant.TimedOut](err); ok {
		return ran, true, nil
	}
	return ran, false, err
}

// gapIn says why a run may lack the results of some tests, or returns "".
func gapIn(ran execute.Result, timedOut bool) string {
	switch {
	case timedOut:
		return "the replay timed out"
	case !ran.ListsTests() && ran.Unbuilt(), ran.Report != nil && len(ran.Report.Unbuilt) > 0, len(ran.Tests(isUnloadedFile)) > 0:
		return Unbuilt
	case ran.ListsTests() && ran.Report.Incomplete != "":
		return ran.Report.Incomplete
	}
	return ""
}

// Unbuilt is the gap that tests leave when they cannot be built or loaded.
const Unbuilt = "the tests do not build or import"

func isUnloadedFile(test report.Test) bool { return test.Unloaded && test.ID == test.Name }

// takeOut removes tests whose results are known, and reports whether it found any of them.
func (w *watch) takeOut(ctx context.Context, tests []report.Test) (bool, error) {
	var found []testedit.Declared
	for _, test := range tests {
		for _, name := range w.Places.FilesOf(test) {
			declared, err := w.tree.declarations(ctx, name)
			if err != nil {
				return false, err
			}
			found = append(found, slices.DeleteFunc(declared, func(d testedit.Declared) bool { return !w.Places.Declares(d, test) })...)
		}
	}
	return len(found) > 0, w.tree.takeOut(ctx, found)
}

func (w *watch) takeOutHung(ctx context.Context, ran execute.Result) (bool, error) {
	w.hangs++
	if w.hangs == maxHangs {
		return false, nil
	}
	if named := ran.Tests(func(test report.Test) bool { return test.Hung }); len(named) > 0 {
		return w.takeOut(ctx, named)
	}
	if w.request.MayHang == nil || w.hangs > 1 {
		return false, nil
	}
	suspects := slices.DeleteFunc(slices.Clone(w.request.MayHang()), func(d testedit.Declared) bool { return len(w.result.Of(d)) > 0 })
	if len(suspects) == 0 || len(suspects) > maxTriedAlone {
		return false, nil
	}
	whole := w.tree.clone()
	if err := w.tree.takeOut(ctx, suspects); err != nil {
		return false, err
	}
	if _, err := w.round(ctx); err != nil || w.result.TimedOut {
		return false, err
	}
	return false, w.tryAlone(ctx, whole, suspects)
}

// tryAlone finds which of the suspects hang, once the other tests are known to end.
func (w *watch) tryAlone(ctx context.Context, whole *tree, suspects []testedit.Declared) error {
	if len(suspects) == 1 {
		w.result.hung = suspects
		return nil
	}
	for i, suspect := range suspects {
		alone := whole.clone()
		if err := alone.takeOut(ctx, slices.Concat(suspects[:i], suspects[i+1:])); err != nil {
			return err
		}
		ran, timedOut, err := w.run(ctx, alone)
		if err != nil {
			return err
		}
		if timedOut {
			w.result.hung = append(w.result.hung, suspect)
		} else {
			w.result.add(ran)
		}
	}
	return nil
}
