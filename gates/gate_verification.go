package gates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

func verificationGate() definition {
	return definition{
		id:            "verification",
		purpose:       "Every check that is due passed on this content.",
		rule:          judgeVerification,
		appliesToBare: always,
		level:         blocks,
		waivable:      true,
		urgency:       urgencyVerification,
		bindsMigrated: true,
		overRange:     verificationOverRange,
	}
}

func judgeVerification(f *Facts) outcome {
	switch {
	case f.Workflow != nil && f.Workflow.Claimed() && !f.Rerun:
		return found(failed, "the workflow was completed under Zhulong, so its result is claimed, not observed").
			then("zl completion-check --rerun")
	case f.Superseded:
		return found(failed, "the code has changed since the workflow completed").
			then("start a workflow for the new change, or run the checks afresh: zl completion-check --rerun")
	case f.OpenVerification != "":
		return judgeOpenVerification(f)
	case f.Effect() == workflow.ChangesCode || f.Rerun:
		return judgeChecks(f)
	case f.Workflow.Spec().Verification:
		return judgeAuthoredFile(f, "verification", "verification")
	}
	const standsIn = "the plan or diagnosis is its own verification"
	plan := judgePlan(f)
	if plan.severity == passed {
		return notJudged(standsIn)
	}
	plan.detail = standsIn + "; " + plan.detail
	return plan
}

// judgeOpenVerification lets failing checks speak first, so that a waiver of the one cannot hide the other.
func judgeOpenVerification(f *Facts) outcome {
	if f.Effect() == workflow.ChangesCode {
		if checks := judgeChecks(f); checks.severity == failed {
			return checks
		}
	}
	open := Finding{Path: f.Workflow.Marks["verification"].Path, Message: "it is not finished: " + f.OpenVerification, Key: "unfinished"}
	return foundAll(failed, []Finding{open}).
		then(`finish what is open, then: zl workflow continue --gate verification; if only a person can: zl workflow block --reason "WHY"`).
		orConsent(waiveCommand("verification"))
}

func judgeChecks(f *Facts) outcome {
	var problems, remarks, excused []Finding
	var summaries []string
	work := runCheck
	failedOnlyAtBase := true
	for _, c := range f.Checks {
		run, ran := c.Latest()
		switch {
		case !c.Due:
		case !ran:
			problems = append(problems, notRunFinding(c))
			failedOnlyAtBase = false
		case run.OK() && run.Environment == evidence.BareEnvironment && run.Skipped > 0:
			message := c.Name + " skipped " + text.Count(run.Skipped, "test") + " in the MCP server's bare environment; run it in a shell"
			problems = append(problems, Finding{Message: message, Key: c.Name + ": skipped"})
			failedOnlyAtBase = false
		case !run.OK() && f.ExcusesOldFailures && c.failsOnlyAsBefore(run):
			excused = append(excused, oldFailureFindings(c, run)...)
		case !run.OK():
			problems = append(problems, failureFindings(c, run)...)
			work = "make " + c.Name + " pass, then: zl check"
			failedOnlyAtBase = failedOnlyAtBase && !c.BrokenByChange() && !c.passedBefore() && run.MoreFailures == 0
		default:
			summaries = append(summaries, c.Name+" "+run.Summary())
			remarks = append(remarks, remarksOnPass(c, run)...)
		}
	}

	declared := len(f.Policy.Checks)+len(f.Checks) > 0 && (f.Workflow == nil || f.Workflow.DeclaredChecks)
	summary := strings.Join(summaries, "; ")
	switch {
	case !declared && (f.changesCode() || len(f.Change) == 0):
		return noCheckDeclared(f).with(problems...)
	case len(problems) > 0 && failedOnlyAtBase:
		return foundAll(failed, problems).then(work).orConsent(waiveCommand("verification"))
	case len(problems) > 0:
		return foundAll(failed, problems).then(work)
	case len(excused) > 0:
		return foundAll(remark, excused)
	case len(remarks) > 0:
		return found(passed, "%s; %s", summary, summarise(remarks)).with(remarks...)
	}
	if summary == "" {
		return notJudged("no check depends on the changed files")
	}
	return found(passed, "%s", summary)
}

func noCheckDeclared(f *Facts) outcome {
	const key = "no check declared"
	if f.Workflow == nil {
		return found(failed, "no check is declared, and none was detected").
			with(Finding{Message: "no check is declared", Key: key}).
			then("zl init, then declare checks.test.run in " + planning.ManifestFile)
	}
	const message = "no check was declared when the workflow started, so nothing that the user chose can prove the change"
	return found(failed, message).with(Finding{Message: message, Key: key}).askUser(waiveCommand("verification"))
}

func notRunFinding(c Check) Finding {
	finding := Finding{Message: c.Name + " has not been run by zl", Key: c.Name + ": not run"}
	if c.RanBefore {
		finding.Message = "the run of " + c.Name + " is stale: the content has changed since"
	}
	return finding
}

func failureFindings(c Check, run evidence.Run) []Finding {
	var findings []Finding
	if run.Problem != "" {
		findings = append(findings, Finding{Message: c.Name + " failed: " + run.Problem, Key: c.Name + ": " + run.Problem})
	}
	for _, failure := range run.Failures {
		message := failure.ID + " fails"
		if c.passedBefore() {
			message += "; it is flaky, having passed on this same content"
		} else if c.failedAtBase(failure) {
			message += "; it already failed at the base"
		}
		findings = append(findings, Finding{Path: failure.File, Line: failure.Line, Message: message, Key: c.Name + ": " + failure.ID})
	}
	if run.MoreFailures > 0 {
		more := fmt.Sprintf("%s: %d more tests fail", c.Name, run.MoreFailures)
		findings = append(findings, Finding{Message: more, Key: more})
	}
	if doubt := c.Replays[evidence.Base].Inconclusive; doubt != "" {
		findings = append(findings, Finding{Message: "zl cannot tell what failed at the base: " + doubt})
	}
	return findings
}

func oldFailureFindings(c Check, run evidence.Run) []Finding {
	const asBefore = " fails, as it did before this change"
	var findings []Finding
	if run.Problem != "" {
		findings = append(findings, Finding{Message: c.Name + asBefore + ", so it proves nothing"})
	}
	for _, failure := range run.Failures {
		findings = append(findings, Finding{Path: failure.File, Line: failure.Line, Message: failure.ID + asBefore})
	}
	return findings
}

func remarksOnPass(c Check, latest evidence.Run) []Finding {
	const flaky = " is flaky: it failed, then passed, on the same content"
	var remarks []Finding
	add := func(finding Finding) {
		if !slices.Contains(remarks, finding) {
			remarks = append(remarks, finding)
		}
	}
	for _, run := range c.Runs {
		for _, failure := range run.Failures {
			add(Finding{Path: failure.File, Line: failure.Line, Message: failure.ID + flaky})
		}
		if len(run.Failures) == 0 && run.ExitCode > 0 && !run.OK() {
			add(Finding{Message: c.Name + flaky})
		}
	}
	for _, id := range latest.Known {
		add(Finding{Message: id + " fails, and is listed in tests.known_failing"})
	}
	return remarks
}

func verificationOverRange(d definition, r *Range) Gate {
	g := onWholeChange(d, r)
	if !g.Blocking {
		return g
	}
	if behind := r.failingNewerChecks(); len(behind) > 0 {
		const advice = "merge %s or rebase on it: it has added or changed the check %s since the branch left it"
		return g.withStep(step{work: fmt.Sprintf(advice, r.Base, text.Some(behind))})
	}
	if !r.Rerun {
		return g.withStep(step{
			work:       "run the checks here, by adding --rerun",
			ownWording: "zl completion-check --base " + shell.Quote(r.Base) + " --rerun",
		})
	}
	return g
}

// failingNewerChecks names the failing checks that the branch knows only in an older form, or not at all.
func (r *Range) failingNewerChecks() []string {
	var names []string
	for _, c := range r.Whole.Checks {
		run, ran := c.Latest()
		if ran && !run.OK() && slices.Contains(r.NewerChecks, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}
