package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func contextGate() definition {
	return definition{
		id:        "context",
		purpose:   "The work was started as a workflow, and is not left unfinished.",
		rule:      judgeContext,
		level:     blocks,
		overRange: byRangeRule(judgeUnfinishedWorkflows),
	}
}

func judgeContext(f *Facts) outcome {
	w := f.Workflow
	if w == nil {
		return notJudged("not required")
	}
	switch w.Status {
	case workflow.Stopped:
		return found(failed, "the workflow is blocked: %s", w.Reason).waitForUser("once that is settled: zl check")
	case workflow.Dropped:
		return found(failed, "the workflow was abandoned").then("zl workflow run " + w.Kind + ` "REQUEST"`)
	case workflow.Running, workflow.Complete:
		if w.Inherits != "" {
			return found(passed, "%s, intent %s; carries on from the unfinished %s", w.Kind, w.Intent, w.Inherits)
		}
		return found(passed, "%s, intent %s", w.Kind, w.Intent)
	}
	return found(failed, "the record does not show the workflow's start").then("zl workflow log")
}

func judgeUnfinishedWorkflows(r *Range) outcome {
	var unfinished []Finding
	var firstID string
	for _, w := range r.Workflows {
		state := w.Facts.Workflow
		carriedOn := slices.ContainsFunc(r.Workflows, func(heir Judged) bool { return heir.Facts.Workflow.Inherits == state.ID })
		// One that came from Zhulong and has not been taken up is no part of this branch's work.
		untouched := state.Migrated && state.Seen == nil
		if state.Ended() || carriedOn || untouched || r.isStray(state) {
			continue
		}
		firstID = cmp.Or(firstID, state.ID)
		unfinished = append(unfinished, Finding{
			Path:    state.Dir() + "/events.jsonl",
			Line:    1,
			Message: fmt.Sprintf("workflow %s is %s", state.ID, state.Status),
		})
	}
	if len(unfinished) > 0 {
		return foundAll(failed, unfinished).then("complete or abandon it, and commit its record: zl workflow switch " + firstID)
	}
	return found(passed, "%s since %s, none unfinished", text.Count(len(r.Workflows), "workflow"), r.Base)
}

// isStray recognises a record that a stash or a change of branch left behind: the range's finished work is another branch's,
// and the range holds nothing that this workflow was seen to change.
func (r *Range) isStray(w *workflow.State) bool {
	isElsewhere := func(other Judged) bool { return other.counts() && other.Facts.Workflow.Branch != w.Branch }
	isInRange := func(c git.Change) bool {
		return slices.ContainsFunc(r.Whole.Change, func(changed Changed) bool { return changed.Path == c.Path && changed.New == c.New })
	}
	return slices.ContainsFunc(r.Workflows, isElsewhere) && (w.Seen == nil || !slices.ContainsFunc(w.Seen.Change, isInRange))
}
