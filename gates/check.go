package gates

import (
	"slices"

	"github.com/zl/zl/evidence"
)

// Check is what is known of one declared check.
type Check struct {
	Name string
	Due  bool
	// Runs holds its runs on the present content, oldest first.
	Runs []evidence.Run
	// RanBefore says that it has run on other content.
	RanBefore bool
	// HasTests says that it runs tests, and TouchesTests that the change may have altered them.
	HasTests, TouchesTests bool
	Replays                map[evidence.ReplayKind]evidence.Replay
}

// Latest returns the run that decides.
func (c Check) Latest() (run evidence.Run, found bool) {
	if len(c.Runs) == 0 {
		return evidence.Run{}, false
	}
	return c.Runs[len(c.Runs)-1], true
}

// BrokenByChange reports whether the latest run fails in a way that the base did not.
func (c Check) BrokenByChange() bool {
	run, _ := c.Latest()
	isNew := func(failure evidence.Failure) bool { return !c.failedAtBase(failure) }
	return run.Problem != "" || slices.ContainsFunc(run.Failures, isNew)
}

func (c Check) failedAtBase(failure evidence.Failure) bool {
	return slices.ContainsFunc(c.Replays[evidence.Base].Failures, func(old evidence.Failure) bool { return old.ID == failure.ID })
}

// failsOnlyAsBefore reports whether the base was seen to fail in every way that a run does.
func (c Check) failsOnlyAsBefore(run evidence.Run) bool {
	isNew := func(failure evidence.Failure) bool { return !c.failedAtBase(failure) }
	hasNewProblem := run.Problem != "" && isNew(evidence.Failure{ID: c.Name})
	return !hasNewProblem && run.MoreFailures == 0 && !slices.ContainsFunc(run.Failures, isNew)
}

func (c Check) passedBefore() bool { return slices.ContainsFunc(c.Runs, evidence.Run.OK) }
