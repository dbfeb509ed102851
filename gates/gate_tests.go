package gates

import (
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

const testsID = "tests"

func testsGate() definition {
	return definition{
		id:            testsID,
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

func judgeTests(f *Facts) outcome {
	if len(f.AwaitingReview) > 0 {
		return found(failed, "findings wait for the user's review in %s", text.Some(f.AwaitingReview)).
			askUser(waiveInWorkflowCommand(testsID, f.AwaitingReview[0]))
	}
	seen := collectTestFindings(f)
	if len(seen.notReplayed) > 0 {
		message := "tests or harness changed, and the old ones have not been replayed for " + text.Some(seen.notReplayed)
		return found(failed, "%s", message).with(Finding{Message: message, Key: "not replayed"}).with(seen.all()...).then(runCheck)
	}

	bent := stillOpen(seen.bent)
	expectations := stillOpen(seen.expectations)
	doubts := stillOpen(seen.doubts)
	waivable := slices.Concat(seen.bent, seen.expectations, seen.doubts)
	var o outcome
	switch {
	case len(bent) > 0:
		o = found(failed, "%s", summarise(bent)).then("restore the test and fix the code, then: zl check").orConsent(waiveCommand(testsID))
	case len(expectations) > 0:
		o = found(failed, "%s", summarise(expectations)).askUser(acceptChangedTestsCommand())
	case len(doubts) > 0:
		o = found(warning, "%s", summarise(doubts)).then("show the user the edits to the tests").orConsent(waiveCommand(testsID))
		o.next.ownWording = "read the edits to the tests"
	case len(waivable) > 0:
		return found(failed, "%s", summarise(waivable)).with(seen.all()...) // the waivers settle it
	case len(seen.remarks) > 0:
		return foundAll(remark, seen.remarks)
	case f.Effect() != workflow.ChangesCode || len(f.Checks) == 0:
		return notJudged("no test or harness file changed")
	case seen.unreported:
		return found(passed, "the old tests pass on the new code%s", byExitCode)
	case seen.touched:
		return found(passed, "the old tests pass on the new code")
	default:
		return found(passed, "no test or harness file changed")
	}
	o.deferred = f.grantDefersTestReview() && (o.severity == failed || f.Policy.Strict)
	o.next.declarable = f.Workflow == nil && f.assertionSuffices()
	return o.with(seen.all()...)
}

func (f *Facts) grantDefersTestReview() bool {
	return f.Grant != nil && f.Grant.DeferTestReview && !f.Workflow.Ended() && f.coveredByGrant()
}

// awaitsYesToChangedTests reports whether a changed expectation lacks the user's consent.
func (f *Facts) awaitsYesToChangedTests() bool {
	return len(stillOpen(collectTestFindings(f).expectations)) > 0
}

// ChangedExpectations returns the findings that the user's yes to changed tests would clear.
func (v Verdict) ChangedExpectations() []Finding {
	return slices.DeleteFunc(v.Gate(testsID).Open(), func(f Finding) bool { return f.Kind != evidence.Expectation })
}

func testsOverRange(d definition, r *Range) Gate {
	if r.Rerun {
		return onFreshReplays(d, r)
	}
	recorded := r.worstRecorded(d.id, Judged.counts, func(w Judged) step {
		record := w.Facts.Workflow
		if len(record.Completion.PendingTests) == 0 { // nothing can be added to it any more
			return r.redo()
		}
		return w.Facts.fitStep(step{actor: theUser, consent: waiveInWorkflowCommand(d.id, record.ID)})
	})
	if recorded.State == Pass && len(r.Ungoverned) > 0 { // no record speaks of those files
		recorded.unjudged = true
	}
	return recorded
}
