package gates

import (
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func testsGate() definition {
	return definition{
		id:            "tests",
		purpose:       "The old tests pass on the new code.",
		rule:          judgeTests,
		appliesToBare: always,
		level:         blocks,
		waivable:      true,
		overRange:     testsOverRange,
		taintsRange:   true,
	}
}

const byExitCode = " (by exit code; the check has no report)"

// testFindings is what the replays of all checks showed about the tests.
type testFindings struct {
	failures, doubts, remarks []Finding
	// notReplayed names the checks whose old tests have yet to be replayed.
	notReplayed []string
	touched     bool
	unreported  bool
}

func judgeTests(f *Facts) outcome {
	if len(f.AwaitingReview) > 0 {
		return found(failed, "findings wait for the user's review in %s", text.Some(f.AwaitingReview)).
			askUser(waiveInWorkflowCommand("tests", f.AwaitingReview[0]))
	}
	var seen testFindings
	for _, c := range f.Checks {
		if c.Due && f.Effect() == workflow.ChangesCode {
			seen.add(c)
		}
	}

	all := slices.Concat(seen.failures, seen.doubts, seen.remarks)
	var o outcome
	switch {
	case len(seen.notReplayed) > 0:
		message := "tests or harness changed, and the old ones have not been replayed for " + text.Some(seen.notReplayed)
		return found(failed, "%s", message).with(Finding{Message: message, Key: "not replayed"}).with(all...).then("zl check")
	case len(seen.failures) > 0:
		o = found(failed, "%s", summarise(seen.failures)).then("restore the test and fix the code, then: zl check")
	case len(seen.doubts) > 0:
		o = found(warning, "%s", summarise(seen.doubts)).then("show the user the edits to the tests")
	case len(seen.remarks) > 0:
		return foundAll(remark, seen.remarks)
	case seen.unreported:
		return found(passed, "the old tests pass on the new code%s", byExitCode)
	case seen.touched:
		return found(passed, "the old tests pass on the new code")
	default:
		return found(passed, "no test or harness file changed")
	}
	o.deferred = f.grantDefersTestReview() && (len(seen.failures) > 0 || f.Policy.Strict)
	return o.with(all...).orConsent(waiveCommand("tests"))
}

func (f *Facts) grantDefersTestReview() bool {
	return f.Grant != nil && f.Grant.DeferTestReview && !f.Workflow.Ended() && f.coveredByGrant()
}

func (t *testFindings) add(c Check) {
	// Code, too, can keep a test from running, which the replay on the old code brings out.
	onOldCode := c.Replays[evidence.NewTests]
	for _, test := range onOldCode.Silenced {
		message := test.ID + " fails on the old code, and no longer runs on the new"
		t.failures = append(t.failures, findingAbout(test, message, c.Name+": "+test.ID))
	}
	for _, test := range onOldCode.Dropped {
		t.remarks = append(t.remarks, findingAbout(test, test.ID+" runs on the old code, and not on the new", ""))
	}
	if !c.TouchesTests {
		return
	}

	t.touched = true
	run, _ := c.Latest()
	t.unreported = t.unreported || !run.Reported
	replay, replayed := c.Replays[evidence.OldTests]
	if !replayed {
		t.notReplayed = append(t.notReplayed, c.Name)
	}
	for _, test := range replay.Failures {
		message := "the old " + test.ID + " fails on the new code"
		if test.ID == c.Name {
			message = "with the old tests and harness, " + c.Name + " fails on the new code"
		}
		t.failures = append(t.failures, findingAbout(test, message, c.Name+": "+test.ID))
	}
	if replay.Inconclusive != "" {
		t.doubts = append(t.doubts, Finding{Message: "inconclusive: " + replay.Inconclusive, Key: c.Name + ": inconclusive"})
	}
	for _, test := range replay.Dropped {
		t.remarks = append(t.remarks, findingAbout(test, test.ID+" ran at the base and no longer does", ""))
	}
	for _, edit := range replay.Edits {
		t.remarks = append(t.remarks, findingAbout(edit, "this edit to the tests could not be judged", ""))
	}
	for _, id := range replay.Flaky {
		t.remarks = append(t.remarks, Finding{Message: id + " is flaky: it both passed and failed on the same content"})
	}
}

func findingAbout(test evidence.Failure, message, key string) Finding {
	return Finding{Path: test.File, Line: test.Line, Message: message, Diff: test.Diff, Key: key}
}

func testsOverRange(d definition, r *Range) Gate {
	if r.Rerun {
		return onFreshReplays(d, r)
	}
	return r.worstRecorded(d.id, Judged.counts, func(w Judged) step {
		return step{actor: theUser, consent: waiveInWorkflowCommand(d.id, w.Facts.Workflow.ID)}
	})
}
