package judge

import (
	"context"
	"maps"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/workflow"
)

// Approval is a reviewer's yes to the head commit of a pull request.
type Approval struct {
	Commit, By string
}

// gatherApprovals turns each approval into a yes to the changed expectations that its commit holds.
// It goes by content, so it also holds for the merged or squashed commit of a merge queue.
func (g *gatherer) gatherApprovals(ctx context.Context) error {
	if !g.sawTestChanges() {
		return nil
	}
	for _, approval := range g.options.Approvals {
		commit := g.project.Repo.History().Resolve(ctx, approval.Commit)
		if commit == "" {
			return fault.Environment("history_missing", "the approved commit %s is not in this clone", approval.Commit).
				Then("git fetch origin %s", approval.Commit)
		}
		tree, err := g.project.TreeAt(ctx, commit)
		if err != nil {
			return err
		}
		const shortCommit = 12
		yes := workflow.Waived{
			Gate:    "tests",
			Reason:  approval.By + " approved commit " + commit[:shortCommit],
			Edits:   workflow.TestEdits{},
			Consent: workflow.Consent{Strength: workflow.Observed, By: approval.By},
		}
		isApproved := func(change evidence.TestChange) bool {
			return change.Kind == evidence.Expectation && g.holdsEdit(ctx, tree, change)
		}
		for _, c := range g.Facts.Checks {
			maps.Copy(yes.Edits, gates.EditsOf(c, isApproved))
		}
		g.Facts.TestWaivers = append(g.Facts.TestWaivers, yes)
	}
	return nil
}
