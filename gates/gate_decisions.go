package gates

import (
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func decisionsGate() definition {
	return definition{
		id:          "decisions",
		purpose:     "No question or contradiction is open.",
		rule:        judgeDecisions,
		level:       blocks,
		overRange:   asRecorded,
		taintsRange: true,
	}
}

func judgeDecisions(f *Facts) outcome {
	if f.Workflow == nil {
		return notJudged("not required")
	}
	o := judgeDecisionRecord(f.Workflow)
	if len(f.Disputed) > 0 && o.severity == passed {
		o = found(remark, "an open contradiction in the project's memory: %s", f.Disputed[0]).
			then("ask the user which holds, then: zl memory link ID supersedes OTHER")
	}
	return o.with(findingsOf(f.Disputed)...)
}

func judgeDecisionRecord(w *workflow.State) outcome {
	decided := w.Decisions
	switch {
	case decided == nil && w.Spec().Decisions:
		return found(failed, "no decisions are recorded").then(`zl workflow decisions --confirmed "WHAT WAS DECIDED"`)
	case decided == nil:
		return notJudged("not required")
	case !decided.Unsettled():
		return found(passed, "%d confirmed, none open", len(decided.Confirmed))
	}

	var open, clearingFlags []string
	var findings []Finding
	addOpen := func(noun, flag string, items []string) {
		if len(items) == 0 {
			return
		}
		open = append(open, text.Count(len(items), noun))
		clearingFlags = append(clearingFlags, flag+` ""`)
		for _, item := range items {
			findings = append(findings, Finding{Message: noun + ": " + item})
		}
	}
	addOpen("open question", "--open-questions", decided.OpenQuestions)
	addOpen("contradiction", "--contradictions", decided.Contradictions)
	if decided.MaterialDecisionRequired {
		open = append(open, "a material decision is pending")
		clearingFlags = append(clearingFlags, "--material-decision-required false")
	}
	return found(failed, "%s", strings.Join(open, ", ")).
		with(findings...).
		waitForUser(`ask the user, then: zl workflow decisions --confirmed "THEIR ANSWER" ` + strings.Join(clearingFlags, " "))
}
