package evidence

import "github.com/zl/zl/internal/check/observe"

// results holds what is known of one test.
type results struct {
	// base is the old version on the old code, old the same on the new code, and onOldCode the new version on the old code.
	base, old, now, onOldCode observe.State
	// edited says that the test, or something that it is seen to use, was changed.
	edited        bool
	failedEarlier bool
	// lacksName says that the old version failed on a name which the new code does not have.
	lacksName bool
}

// kind says what the change did to the test, or returns "" if that needs no word.
func (r results) kind() ChangeKind {
	gone := !r.now.Ran()
	switch {
	case r.now.Ran() && r.now != observe.Passes: // the run itself shows it
		return ""
	case r.old == observe.Passes && gone:
		return Dropped
	case r.old == observe.Passes, !r.old.Ran() && !gone && !r.edited:
		return ""
	case r.base == observe.Absent && r.old == observe.Absent && !r.failedEarlier: // it never ran
		return ""
	case r.wasFailing():
		return Unfixed
	case !r.old.Ran() && !r.failedEarlier:
		return Unjudged
	case gone:
		return Removed
	case r.onOldCode == observe.Passes:
		return Loosened
	case r.lacksName:
		return Unjudged
	}
	return Expectation
}

// wasFailing lets a pass at the base outweigh a failure earlier in the work, wherever the test can still be judged.
// Whoever changes a behaviour sees its test fail before they update it.
func (r results) wasFailing() bool {
	switch r.base {
	case observe.Fails, observe.Hangs, observe.DoesNotBuild:
		return true
	case observe.Passes:
		return r.failedEarlier && !r.old.Ran() && !r.now.Ran()
	}
	return r.failedEarlier && (!r.old.Ran() || !r.now.Ran())
}
