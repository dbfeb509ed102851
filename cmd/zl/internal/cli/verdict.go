package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/workflow"
)

// These bound the text output for one gate or run. The JSON holds everything.
const (
	maxFindings     = 10
	maxDiffLines    = 25
	maxExcerptLines = 20
)

// showVerdict prints a workflow's gates, and whether they let it complete.
func (in *invocation) showVerdict(j *judge.Judgement) {
	if in.isBrief() {
		in.showBrief(j)
		return
	}
	in.showGates(j.Verdict)
	if j.Workflow != nil {
		in.say("workflow guard %s", passOrFail(j.Verdict.Eligible()))
	}
}

// showGates prints a line for each gate. On a screen, those that simply pass share one.
func (in *invocation) showGates(verdict gates.Verdict) {
	var folded []string
	var shown gates.Verdict
	for _, gate := range verdict {
		if in.onScreen() && gate.State == gates.Pass && len(gate.Findings) == 0 {
			folded = append(folded, gate.ID)
		} else {
			shown = append(shown, gate)
		}
	}
	if len(folded) > 0 {
		in.print(in.stateWord(gates.Pass) + " " + strings.Join(folded, ", "))
	}
	for _, gate := range shown {
		in.showGateLine(gate)
		in.showFindings(gate)
		if advice := gate.Advice(); advice != "" {
			in.detail("to do: %s", advice)
		}
	}
}

func (in *invocation) showGateLine(gate gates.Gate) {
	in.print(in.stateWord(gate.State) + " " + gate.ID + " " + gate.Detail)
}

func (in *invocation) showFindings(gate gates.Gate) {
	repeatsDetail := len(gate.Findings) == 1 && strings.Contains(gate.Detail, gate.Findings[0].Message)
	if repeatsDetail {
		in.showKind(gate.Findings[0])
		in.showDiff(gate.Findings[0].Diff)
		return
	}
	shown := gate.Findings
	if len(shown) > maxFindings {
		shown = firstN(withoutRepeatedCases(shown), maxFindings)
	}
	in.showEach(shown)
	if more := len(gate.Findings) - len(shown); more > 0 {
		in.detail("- and %d more; --json lists them all", more)
	}
}

// withoutRepeatedCases keeps one of the cases of a parametrised test that fared alike, so that they crowd out no other test.
func withoutRepeatedCases(findings []gates.Finding) []gates.Finding {
	return slices.CompactFunc(slices.Clone(findings), func(a, b gates.Finding) bool {
		isSameTest := a.Test != "" && a.Line != 0 && a.Place() == b.Place()
		return isSameTest && a.Kind == b.Kind && a.Explanation == b.Explanation && a.Waived == b.Waived
	})
}

// showEach prints findings with their edits. An edit that several in a row share is printed once.
func (in *invocation) showEach(findings []gates.Finding) {
	lastDiff := ""
	for _, finding := range findings {
		in.showFinding(finding)
		if finding.Diff != lastDiff {
			in.showDiff(finding.Diff)
		}
		lastDiff = finding.Diff
	}
}

func (in *invocation) showFinding(finding gates.Finding) {
	line := finding.Message
	if finding.Place() != "" {
		line = finding.Place() + ": " + line
	}
	if finding.Waived {
		line += " (waived)"
	}
	in.detail("- %s", line)
	in.showKind(finding)
}

func (in *invocation) showKind(finding gates.Finding) {
	if finding.Kind != "" {
		in.detail("  %s: %s", finding.Kind, finding.Explanation)
	}
}

func (in *invocation) showDiff(diff string) {
	if diff != "" {
		in.quote(diff, maxDiffLines)
	}
}

// showNext names the step that would clear the most pressing gate.
func (in *invocation) showNext(j *judge.Judgement) {
	if steps := j.Steps(); len(steps) > 0 {
		in.say("next: %s", in.stepAsShown(in.stepForReader(steps[0])))
	}
}

// stepForReader words a step for the user at a terminal, and otherwise for an agent.
func (in *invocation) stepForReader(step judge.Step) string {
	if in.atTerminal() {
		return step.ForUser()
	}
	return step.Command
}

// conclude fails the command if a gate blocks, other than the excepted ones.
func (in *invocation) conclude(j *judge.Judgement, except ...string) error {
	gate, blocked := j.Verdict.Blocking(except...).Next()
	if !blocked {
		in.showNext(j)
		return nil
	}
	next := gate.Next
	if in.atTerminal() {
		next = gate.NextForUser()
	}
	return in.failed(fault.Failed("blocked", "%s: %s", gate.ID, gate.Detail).Then("%s", in.stepAsShown(next)))
}

// showAct reports an act that was recorded, and what comes after it.
func (in *invocation) showAct(act string, j *judge.Judgement) {
	in.data = j.Report()
	in.say("%s %s", act, j.Workflow.ID)
	if j.Workflow.Status == workflow.Running {
		in.showNext(j)
	}
}

// showMissingWorkflow prints the line that scripts expect where there is no workflow to judge.
func (in *invocation) showMissingWorkflow(err error) {
	if fault.Is(err, "no_workflow") {
		in.say("FAIL workflow-state missing")
	}
}

// showRuns prints the runs of a check, which may have failed before it had any.
func (in *invocation) showRuns(checked *check.Result) {
	if checked == nil || checked.Judgement == nil {
		return
	}
	in.data = checked.Report()
	if checked.DefaultBranch != "" {
		in.say("nothing is uncommitted, so this judges the branch against %s", checked.DefaultBranch)
	}
	if checked.SinceMessage {
		in.sayInFull("this judges the change since the user's message")
	}
	for _, run := range checked.Runs {
		if in.isBrief() && (run.OK() || !checked.Verdict.Gate("verification").Blocking) {
			continue
		}
		in.showRun(run)
	}
}

// showRun prints how a run ended, and for a failure what the tests said.
func (in *invocation) showRun(run check.Outcome) {
	when := "in " + (time.Duration(run.DurationMS) * time.Millisecond).String()
	if run.Cached {
		when = "earlier, on this same content"
	}
	in.say("run %s %s, %s", cmp.Or(run.Check, run.Command), run.Summary(), when)
	for _, excerpt := range firstN(run.Excerpts, maxFindings) {
		lines := strings.Split(strings.TrimSpace(excerpt.Message), "\n")
		if excerpt.Test != "" {
			in.detail("- %s", excerpt.Test)
		} else {
			lines = lines[max(len(lines)-maxExcerptLines, 0):] // a whole output says most at its end
		}
		if lines[0] != "" {
			in.quote(strings.Join(lines, "\n"), maxExcerptLines)
		}
	}
	if run.Log != "" {
		in.detail("the whole output: %s", run.Log)
	}
}
