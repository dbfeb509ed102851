package gates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// The gates in this file are about what the runs and replays proved.

func verification(f *Facts) outcome {
	switch {
	case f.Workflow != nil && f.Workflow.Claimed() && !f.Rerun:
		return found(failed, "the workflow was completed under Zhulong, so its result is claimed, not observed").then("zl completion-check --rerun")
	case f.Superseded:
		return found(failed, "the code has changed since the workflow completed").
			then("start a workflow for the new change, or run the checks afresh: zl completion-check --rerun")
	case f.Effect() == workflow.ChangesCode || f.Rerun:
		return checksPassed(f)
	case f.Workflow.Spec().Verification:
		return authored(f, "verification", "VERIFICATION")
	case plan(f).severity != passed:
		o := plan(f)
		o.detail = "the plan or diagnosis is its own verification; " + o.detail
		return o
	}
	return found(passed, "the plan or diagnosis is its own verification")
}

func checksPassed(f *Facts) outcome {
	var problems, remarks []Finding
	var summaries []string
	next := "zl check"
	for _, check := range f.Checks {
		run, ran := check.Latest()
		switch {
		case !check.Due:
		case !ran && check.RanBefore:
			problems = append(problems, Finding{Message: "the run of " + check.Name + " is stale: the content has changed since", Key: check.Name + ": not run"})
		case !ran:
			problems = append(problems, Finding{Message: check.Name + " has not been run by zl", Key: check.Name + ": not run"})
		case !run.OK():
			problems, next = append(problems, failuresOf(check, run)...), "make "+check.Name+" pass, then: zl check"
		default:
			summaries, remarks = append(summaries, check.Name+" "+run.Summary()), append(remarks, remarksOn(check, run)...)
		}
	}
	declared := len(f.Policy.Checks)+len(f.Checks) > 0 && (f.Workflow == nil || f.Workflow.DeclaredChecks)
	if !declared && (changesCode(f) || len(f.Change) == 0) {
		return undeclared(f).with(problems...)
	}
	switch {
	case len(problems) > 0:
		o := found(failed, "%s", summarise(problems)).with(problems...).then(next)
		if !slices.ContainsFunc(problems, func(p Finding) bool { return !strings.HasSuffix(p.Message, atBase) }) {
			o.next += orWaive + waiver("verification")
		}
		return o
	case len(remarks) > 0:
		return found(passed, "%s; %s", strings.Join(summaries, "; "), summarise(remarks)).with(remarks...)
	}
	return found(passed, "%s", cmp.Or(strings.Join(summaries, "; "), "no check depends on the changed files"))
}

func undeclared(f *Facts) outcome {
	if f.Workflow == nil {
		return found(failed, "no check is declared, and none was detected").with(Finding{Message: "no check is declared", Key: "no check declared"}).
			then("zl init, then declare checks.test.run in " + planning.ManifestFile)
	}
	const message = "no check was declared when the workflow started, so nothing that the user chose can prove the change"
	return found(failed, message).with(Finding{Message: message, Key: "no check declared"}).askUser(waiver("verification"))
}

const byExitCode = " (by exit code; the check has no report)"

const atBase = "it already failed at the base"

func failuresOf(check Check, run evidence.Run) []Finding {
	var findings []Finding
	if run.Problem != "" {
		findings = append(findings, Finding{Message: check.Name + " failed: " + run.Problem, Key: check.Name + ": " + run.Problem})
	}
	for _, failure := range run.Failures {
		finding := Finding{Path: failure.File, Line: failure.Line, Message: failure.ID + " fails", Key: check.Name + ": " + failure.ID}
		if passedBefore(check) {
			finding.Message += "; it is flaky, having passed on this same content"
		} else if failedAtBase(check, failure) {
			finding.Message += "; " + atBase
		}
		findings = append(findings, finding)
	}
	if run.MoreFailures > 0 {
		more := fmt.Sprintf("%s: %d more tests fail", check.Name, run.MoreFailures)
		findings = append(findings, Finding{Message: more, Key: more})
	}
	return findings
}

func failedAtBase(check Check, failure evidence.Failure) bool {
	return slices.ContainsFunc(check.Replays[evidence.Base].Failures, func(old evidence.Failure) bool { return old.ID == failure.ID })
}

func passedBefore(check Check) bool { return slices.ContainsFunc(check.Runs, evidence.Run.OK) }

// BrokenByChange reports whether the latest run fails in a way that the base did not.
func (c Check) BrokenByChange() bool {
	run, _ := c.Latest()
	return run.Problem != "" || slices.ContainsFunc(run.Failures, func(failure evidence.Failure) bool { return !failedAtBase(c, failure) })
}

func remarksOn(check Check, latest evidence.Run) []Finding {
	var remarks []Finding
	add := func(finding Finding) {
		if !slices.Contains(remarks, finding) {
			remarks = append(remarks, finding)
		}
	}
	for _, run := range check.Runs {
		for _, failure := range run.Failures {
			add(Finding{Path: failure.File, Line: failure.Line, Message: failure.ID + " is flaky: it failed, then passed, on the same content"})
		}
		if len(run.Failures) == 0 && run.ExitCode > 0 && !run.OK() {
			add(Finding{Message: check.Name + " is flaky: it failed, then passed, on the same content"})
		}
	}
	for _, id := range latest.Known {
		add(Finding{Message: id + " fails, and is listed in tests.known_failing"})
	}
	return remarks
}

func tests(f *Facts) outcome {
	if len(f.AwaitingReview) > 0 {
		return found(failed, "findings wait for the user's review in %s", text.Some(f.AwaitingReview)).
			askUser("zl workflow waive tests --id " + f.AwaitingReview[0] + ` --reason "WHY" ` + userWords)
	}
	var hidden, doubts, remarks []Finding
	var pending []string
	replayed, basis := false, ""
	for _, check := range f.Checks {
		replay, done := check.Replays[evidence.OldTests]
		if !check.Due || f.Effect() != workflow.ChangesCode {
			continue
		}
		// Code, too, can keep a test from running, which the replay on the old code brings out.
		for _, test := range check.Replays[evidence.NewTests].Silenced {
			hidden = append(hidden, about(test, test.ID+" fails on the old code, and no longer runs on the new", check.Name+": "+test.ID))
		}
		for _, test := range check.Replays[evidence.NewTests].Dropped {
			remarks = append(remarks, about(test, test.ID+" runs on the old code, and not on the new", ""))
		}
		if !check.TouchesTests {
			continue
		}
		if run, _ := check.Latest(); !run.Reported {
			basis = byExitCode
		}
		if replayed = true; !done {
			pending = append(pending, check.Name)
		}
		for _, failure := range replay.Failures {
			message := "the old " + failure.ID + " fails on the new code"
			if failure.ID == check.Name {
				message = "with the old tests and harness, " + check.Name + " fails on the new code"
			}
			hidden = append(hidden, about(failure, message, check.Name+": "+failure.ID))
		}
		if replay.Inconclusive != "" {
			doubts = append(doubts, Finding{Message: "inconclusive: " + replay.Inconclusive, Key: check.Name + ": inconclusive"})
		}
		for _, dropped := range replay.Dropped {
			remarks = append(remarks, about(dropped, dropped.ID+" ran at the base and no longer does", ""))
		}
		for _, edit := range replay.Edits {
			remarks = append(remarks, about(edit, "this edit to the tests could not be judged", ""))
		}
		for _, id := range replay.Flaky {
			remarks = append(remarks, Finding{Message: id + " is flaky: it both passed and failed on the same content"})
		}
	}
	all := slices.Concat(hidden, doubts, remarks)
	var o outcome
	switch {
	case len(pending) > 0:
		message := "tests or harness changed, and the old ones have not been replayed for " + text.Some(pending)
		return found(failed, "%s", message).with(Finding{Message: message, Key: "not replayed"}).with(all...).then("zl check")
	case len(hidden) > 0:
		o = found(failed, "%s", summarise(hidden)).then("restore the test and fix the code, then: zl check" + orWaive + waiver("tests"))
	case len(doubts) > 0:
		o = found(warning, "%s", summarise(doubts)).then("show the user the edits to the tests" + orWaive + waiver("tests"))
	case len(remarks) > 0:
		return found(remark, "%s", summarise(remarks)).with(all...)
	case replayed:
		return found(passed, "the old tests pass on the new code%s", basis)
	default:
		return found(passed, "no test or harness file changed")
	}
	o.deferred = f.Grant != nil && f.Grant.DeferTestReview && !f.Workflow.Ended() && grantRefusal(f) == "" && (len(hidden) > 0 || f.Policy.Strict)
	return o.with(all...)
}

func about(test evidence.Failure, message, key string) Finding {
	return Finding{Path: test.File, Line: test.Line, Message: message, Diff: test.Diff, Key: key}
}

func regression(f *Facts) outcome {
	if f.Intent != workflow.Fix {
		return found(passed, "not required")
	}
	problem, next := "no test fails on the old code and passes on the new", "add a test that fails without the fix, then: zl check"
	for _, check := range f.Checks {
		replay, done := check.Replays[evidence.NewTests]
		switch {
		case !check.Due || !check.HasTests:
		case len(replay.Failures) > 0 && replay.Failures[0].ID == check.Name:
			return found(passed, "the check %s fails on the old code and passes on the new%s", check.Name, byExitCode)
		case len(replay.Failures) > 0:
			return found(passed, "%s fails on the old code and passes on the new", replay.Failures[0].ID)
		case !done:
			problem, next = "the new tests have not been replayed on the old code", "zl check"
		case replay.Inconclusive != "":
			problem = "inconclusive: " + replay.Inconclusive
		}
	}
	return found(warning, "%s", problem).with(Finding{Message: problem, Key: "no regression test"}).then(next + orWaive + waiver("regression"))
}
