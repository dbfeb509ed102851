package evidence

import (
	"cmp"

	"github.com/zl/zl/internal/text"
)

// ReplayKind says which versions of the tests and of the code a replay combines.
type ReplayKind string

// The kinds of replay.
const (
	// OldTests runs the base's tests on the new code.
	OldTests ReplayKind = "old-tests"
	// NewTests runs the new tests on the base's code.
	NewTests ReplayKind = "new-tests"
	// Base runs the base as it was.
	Base ReplayKind = "base"
)

// Replay is what one replay of a check showed.
type Replay struct {
	Check string     `json:"check"`
	Kind  ReplayKind `json:"kind"`
	// Key is a digest of everything that the result depends on.
	Key string `json:"key"`
	// Failures lists the tests that failed in the replay and that matter to its
	// kind. A check without a report stands for its tests under its own name.
	Failures []Failure `json:"failures,omitempty"`
	// Inconclusive says why the replay, or a part of it, shows nothing.
	Inconclusive string `json:"inconclusive,omitempty"`
	// Dropped lists the tests that ran in the replay and do not run in the working tree.
	Dropped []Failure `json:"dropped,omitempty"`
	// Silenced lists the tests that fail on the old code and that the new code keeps from running.
	Silenced []Failure `json:"silenced,omitempty"`
	// Edits shows the changes to tests that an inconclusive replay could not judge.
	Edits []Failure `json:"edits,omitempty"`
	Flaky []string  `json:"flaky,omitempty"`
	// Changes says, test by test, what the change did to the tests. The lists above are its summary.
	Changes []TestChange `json:"changes,omitempty"`
	// Earlier is a digest of the tests that had failed earlier in the work when the replay was made.
	Earlier string `json:"earlier,omitempty"`
}

// addChanges adds changes, and keeps the lists in step that summarise them.
func (r *Replay) addChanges(changes ...TestChange) {
	for _, change := range changes {
		r.Changes = append(r.Changes, change)
		switch {
		case change.Kind == Dropped || change.Draft:
			r.Dropped = append(r.Dropped, change.Failure)
		case change.Kind == Unjudged:
			r.Edits = append(r.Edits, change.Failure)
			r.Inconclusive = cmp.Or(r.Inconclusive, change.Detail)
		default:
			r.Failures = append(r.Failures, change.Failure)
		}
	}
}

// Summary says in a few words what the replay showed.
func (r Replay) Summary() string {
	outcome := text.Count(len(r.Failures), "failure")
	if r.Inconclusive != "" {
		outcome += "; inconclusive: " + r.Inconclusive
	}
	return r.Check + ", " + r.Kind.label() + ": " + outcome
}

func (k ReplayKind) label() string {
	switch k {
	case OldTests:
		return "old tests on new code"
	case NewTests:
		return "new tests on old code"
	case Base:
		return "the base"
	}
	return string(k)
}
