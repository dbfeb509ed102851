package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
)

// maxFindings bounds the text output for one gate. The JSON holds them all.
const maxFindings = 10

func (in *invocation) stateWord(state gates.State) string {
	return in.paint(map[gates.State]string{gates.Pass: green, gates.Fail: red, gates.Risk: yellow, gates.Stale: yellow}[state], string(state))
}

// showGates prints a line for each gate. On a screen, those that simply pass share one.
func (in *invocation) showGates(j *govern.Judgement) {
	if _, set := in.data.(govern.Report); !set {
		in.data = j.Report()
	}
	folds := func(gate gates.Gate) bool {
		return in.onScreen() && gate.State == gates.Pass && len(gate.Findings) == 0
	}
	var folded []string
	for _, gate := range j.Verdict {
		if folds(gate) {
			folded = append(folded, gate.ID)
		}
	}
	if len(folded) > 0 {
		in.print(in.stateWord(gates.Pass) + " " + strings.Join(folded, ", "))
	}
	for _, gate := range j.Verdict {
		if !folds(gate) {
			in.print(in.stateWord(gate.State) + " " + gate.ID + " " + gate.Detail)
			in.showFindings(gate)
		}
	}
	if j.Workflow != nil && in.command != "check" { // check has a verdict of its own, which leaves acceptance out
		in.say("workflow guard %s", passOrFail(j.Verdict.Eligible()))
	}
}

func passOrFail(passed bool) gates.State {
	if passed {
		return gates.Pass
	}
	return gates.Fail
}

func (in *invocation) showFindings(gate gates.Gate) {
	if only := gate.Findings; len(only) == 1 && strings.Contains(gate.Detail, only[0].Message) {
		if only[0].Diff != "" {
			in.quote(only[0].Diff, 25)
		}
		return
	}
	lastDiff := ""
	for _, finding := range gate.Findings[:min(len(gate.Findings), maxFindings)] {
		if finding.Diff == lastDiff {
			finding.Diff = ""
		} else {
			lastDiff = finding.Diff
		}
		in.showFinding(finding)
	}
	if more := len(gate.Findings) - maxFindings; more > 0 {
		in.print(fmt.Sprintf("  - and %d more; --json lists them all", more))
	}
}

func (in *invocation) showFinding(finding gates.Finding) {
	line := strings.TrimPrefix(finding.Place()+": "+finding.Message, ": ")
	if finding.Waived {
		line += " (waived)"
	}
	if in.print("  - " + text.Line(line)); finding.Diff != "" {
		in.quote(finding.Diff, 25)
	}
}

// showNext names the step that would clear the most pressing gate.
func (in *invocation) showNext(j *govern.Judgement) {
	if steps := j.Steps(); len(steps) > 0 {
		in.say("next: %s", in.forReader(steps[0].Command))
	}
}

// forReader rewords advice that is written for an agent when the user is the one reading it.
func (in *invocation) forReader(advice string) string {
	if !in.atTerminal() {
		return advice
	}
	return gates.ForUser(advice)
}

// conclude fails the command if a gate blocks, other than the excepted ones.
func (in *invocation) conclude(j *govern.Judgement, except ...string) error {
	blocking := j.Verdict.Blocking(except...)
	gate, blocked := blocking.Next()
	if !blocked {
		in.showNext(j)
		return nil
	}
	return in.failed(fault.Failed("blocked", "%s: %s", gate.ID, gate.Detail).Then("%s", in.forReader(gate.Next)))
}

// showRuns prints how each run ended, and for a failure what the tests said.
func (in *invocation) showRuns(checked *govern.Checked) {
	if checked == nil || checked.Judgement == nil {
		return
	}
	in.data = checked.Report()
	in.showOutcomes(checked.Runs...)
}

func (in *invocation) showOutcomes(runs ...govern.Outcome) {
	for _, run := range runs {
		name, when := run.Check, "in "+(time.Duration(run.DurationMS)*time.Millisecond).String()
		if name == "" {
			name = run.Command
		}
		if run.Cached {
			when = "earlier, on this same content"
		}
		in.say("run %s %s, %s", name, run.Summary(), when)
		for _, excerpt := range run.Excerpts[:min(len(run.Excerpts), maxFindings)] {
			const most = 20
			lines := strings.Split(strings.TrimSpace(excerpt.Message), "\n")
			if excerpt.Test != "" {
				in.print("  - " + text.Line(excerpt.Test))
			} else {
				lines = lines[max(len(lines)-most, 0):]
			}
			if lines[0] != "" {
				in.quote(strings.Join(lines, "\n"), most)
			}
		}
		if run.Log != "" {
			in.print("  the whole output: " + text.Line(run.Log))
		}
	}
}
