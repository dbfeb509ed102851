package gates

import (
	"strings"

	"github.com/zl/zl/workflow"
)

func planGate() definition {
	return definition{
		id:      "plan",
		purpose: "A plan or diagnosis was written, unless the fix is small.",
		rule:    judgePlan,
		level:   blocks,
		urgency: urgencyPlan,
	}
}

func judgePlan(f *Facts) outcome {
	if len(f.PlanProblems) > 0 {
		return foundAll(failed, findingsOf(f.PlanProblems)).then("zl plan validate")
	}
	_, marked := f.Workflow.Marks["plan"]
	smallLines := f.Policy.Workflow.SmallChangeLines
	switch {
	case marked:
	case f.Intent == workflow.Fix && !f.Large:
		return found(passed, "a fix of up to %d lines needs none", smallLines)
	case f.Intent == workflow.Fix:
		return found(failed, "the fix changes more than %d lines, and no plan is marked", smallLines).
			then(noteCommand("plan", "THE CAUSE AND THE PLAN"))
	case f.Workflow.Kind == workflow.LightKind && f.Large && f.Effect() == workflow.ChangesCode:
		return found(failed, "the change has more than %d lines, and no plan is marked", smallLines).then(noteCommand("plan", "THE PLAN"))
	case !f.Workflow.Spec().Plan:
		return notJudged("not required")
	}
	if f.Workflow.Kind == "debug" {
		return judgeAuthoredFile(f, "plan", "diagnosis")
	}
	return judgeAuthoredFile(f, "plan", "plan")
}

// judgeAuthoredFile judges the file that is marked for a gate.
func judgeAuthoredFile(f *Facts, gate, noun string) outcome {
	mark, marked := f.Workflow.Marks[gate]
	write := noteCommand(gate, "THE "+strings.ToUpper(noun))
	switch {
	case !marked:
		return found(failed, "no %s is marked", noun).then(write)
	case f.Authored[gate] == "":
		return found(failed, "%s is gone", mark.Path).then(write)
	case f.Authored[gate] != mark.Digest:
		return found(failed, "%s was rewritten after it was marked", mark.Path).then("zl workflow continue --gate " + gate)
	}
	return found(passed, "%s", mark.Path)
}

func noteCommand(gate, placeholder string) string {
	return "zl workflow continue --gate " + gate + ` --note "` + placeholder + `"`
}
