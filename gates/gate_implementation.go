package gates

import (
	"slices"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func implementationGate() definition {
	return definition{
		id:            "implementation",
		purpose:       "Work that is meant to change the project has changed it.",
		rule:          judgeImplementation,
		appliesToBare: always,
		level:         blocks,
		urgency:       urgencyImplementation,
		workflowOnly:  true,
	}
}

func judgeImplementation(f *Facts) outcome {
	isFix := f.Intent == workflow.Fix
	switch {
	case len(f.Conflicts) > 0:
		return found(failed, "a conflict is unresolved in %s", text.Some(f.Conflicts)).
			then("resolve it and git add the files, then: zl check")
	case len(f.Unfinished) > 0:
		return found(failed, "milestone %s has unfinished work: %s", f.Workflow.Milestone, text.Some(f.Unfinished)).
			then("zl workflow switch " + f.Unfinished[0])
	case f.Effect() != workflow.ChangesCode:
		return notJudged("not required")
	case f.Workflow != nil && f.Workflow.Claimed():
		return found(remark, "the change is not on record")
	case len(f.Tasks.In(taskplan.Done)) < len(f.Tasks):
		open := f.Tasks.In(taskplan.Claimed, taskplan.Ready, taskplan.Waiting)
		return found(failed, "%d of %s not done: %s", len(open), text.Count(len(f.Tasks), "task"), text.Some(open.IDs())).
			then(nextTaskCommand(f))
	case len(f.Change) == 0 && (f.Workflow != nil || isFix):
		return found(failed, "nothing has changed since the base").then("make the change, then: zl check")
	case isFix && !f.changesCode():
		return found(failed, "the fix changes only documents").
			then("fix the code, then: zl check; work on documents alone is a zl execute-phase")
	}
	return found(passed, "%s changed", text.Count(len(f.Change), "file"))
}

func nextTaskCommand(f *Facts) string {
	ready := f.Tasks.In(taskplan.Ready)
	claimed := f.Tasks.In(taskplan.Claimed)
	switch {
	case len(f.PlanProblems) > 0:
	case len(ready) > 0:
		return "zl task claim " + shell.Quote(ready[0].ID) + " --agent NAME"
	case len(claimed) > 0:
		return "zl task done " + shell.Quote(claimed[0].ID) + " --agent " + shell.Quote(claimed[0].Claim.Agent)
	}
	return "zl plan validate"
}

func (f *Facts) changesCode() bool {
	return slices.ContainsFunc(f.Change, func(c Changed) bool { return !layout.Prose(f.Policy.Policy, c.Path) })
}
