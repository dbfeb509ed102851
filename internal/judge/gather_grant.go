package judge

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/workflow"
)

// largestDependencyList is the size past which a changed list is not compared, and counts as changed.
const largestDependencyList = 8 << 20

func (g *gatherer) gatherGrant(ctx context.Context) error {
	f := g.Facts
	grant, earlier, err := checkout.GrantOf(g.project, g.state)
	if err != nil {
		return err
	}
	f.Grant = grant
	f.Earlier = earlier
	if grant != nil {
		grant.Consent = grant.Consent.Verified(grant.Statement(grant.ID), g.verify)
		if broken := grant.Break(); broken != nil {
			f.Breaks = append(f.Breaks, *broken)
		}
	}
	if g.state.Ended() {
		g.gatherAwaitingReview()
		return nil
	}

	f.Binding = grant
	if grant == nil {
		f.Binding, err = checkout.LiveGrant(g.project)
		if err != nil {
			return err
		}
	}
	if f.Binding != nil {
		g.gatherDependencies(ctx)
	}
	return nil
}

func (g *gatherer) gatherAwaitingReview() {
	if g.options.asRecorded {
		return
	}
	for _, other := range g.Facts.Earlier {
		if awaitsReview(other) {
			g.Facts.AwaitingReview = append(g.Facts.AwaitingReview, other.ID)
		}
	}
}

// awaitsReview reports whether a workflow completed with tests findings that the user has yet to waive.
func awaitsReview(w *workflow.State) bool {
	if w.Completion == nil || w.Seen == nil {
		return false
	}
	pending := slices.Clone(w.Completion.PendingTests)
	for _, waiver := range w.Waivers {
		if waiver.Gate == "tests" && waiver.Change == change.Digest(change.Work(*w.Seen)) {
			pending = slices.DeleteFunc(pending, func(key string) bool { return slices.Contains(waiver.Findings, key) })
		}
	}
	return len(pending) > 0
}

// gatherDependencies lists the changed files whose dependency lists differ, or cannot be compared.
func (g *gatherer) gatherDependencies(ctx context.Context) {
	f := g.Facts
	for _, c := range f.Change {
		if c.Exempt || !deps.Declares(c.Path) || layout.Test(f.Policy.Policy, c.Path) {
			continue
		}
		before, after, err := g.project.Repo.Sides(ctx, c.Change, largestDependencyList)
		if err != nil || deps.Changed(c.Path, before, after) {
			f.Dependencies = append(f.Dependencies, c.Path)
		}
	}
}
