package cli

import (
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/internal/judge"
)

// isBrief reports whether verdicts take their brief form. Piped output has every gate unless it asks otherwise.
func (in *invocation) isBrief() bool { return in.global.brief || in.onScreen() && !in.global.full }

// preferEveryGate is for the commands that are about the gates themselves.
func (in *invocation) preferEveryGate() { in.global.full = true }

func (in *invocation) briefOf(j *judge.Judgement) brief.Verdict {
	if in.atTerminal() {
		return brief.Of(j, brief.AtTerminal)
	}
	return brief.Of(j, brief.Agent)
}

// showBrief prints a verdict up to its next step.
func (in *invocation) showBrief(j *judge.Judgement) {
	verdict := in.briefOf(j)
	color := map[brief.Answer]string{brief.NotDone: red, brief.NeedsUser: yellow, brief.Ready: green, brief.Done: green}[verdict.Answer]
	if verdict.Answer == brief.NotDone && len(verdict.Lines) == 0 {
		color = yellow
	}
	in.print(in.paint(color, verdict.Headline))
	lastDiff := ""
	for _, line := range verdict.Lines {
		in.print(line.String())
		if line.Diff != lastDiff {
			in.showDiff(line.Diff)
		}
		lastDiff = line.Diff
	}
}

// sayInFull prints a line that scripts read, and that the brief verdict does without.
func (in *invocation) sayInFull(format string, args ...any) {
	if !in.isBrief() {
		in.say(format, args...)
	}
}

// stepAsShown words a step so that following it gives the same form of verdict.
func (in *invocation) stepAsShown(step string) string {
	if in.global.brief && !in.onScreen() {
		return brief.Briefly(step)
	}
	return step
}

func (o globalOptions) validate() error {
	if o.brief && o.full {
		return fault.Usage("give --brief or --full, not both")
	}
	return nil
}
