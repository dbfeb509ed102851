package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// gatherer fills in the facts about one workflow or bare change.
type gatherer struct {
	*Gathered
	project *project.Project
	options Options
	// state has no id for a bare change.
	state  *workflow.State
	verify workflow.Verifier
}

// gatherChange collects the facts about the change and its checks.
func (g *gatherer) gatherChange(ctx context.Context, worktree git.Worktree) error {
	p, w := g.project, g.state
	view, err := change.Measure(ctx, p, w, worktree)
	if err != nil {
		return err
	}
	work := view.Work()
	f := &gates.Facts{
		Intent:       w.Intent,
		At:           p.Now(),
		Change:       markExempt(work, w.Exempt),
		ChangeDigest: change.Digest(work),
		Large:        view.Seen.Large,
		HooksActive:  consent.HooksActive(p),
	}
	if view.Uncertain {
		f.Uncertain = "the commit that the workflow started from is not in this clone, so the whole change cannot be seen"
	}
	g.View = view
	g.Facts = f

	g.verify = consent.VerifierAtBase(ctx, p, w)
	if g.options.reviewedUnder != nil {
		g.verify = consent.VerifierFor(p, g.options.reviewedUnder.Signers)
	}
	if g.Workflow != nil {
		f.Workflow = w.Verified(g.verify)
		f.Waivers = slices.DeleteFunc(slices.Clone(f.Workflow.Waivers), func(waiver workflow.Waived) bool {
			return waiver.Change != f.ChangeDigest
		})
		f.TestWaivers = f.Workflow.TestWaivers()
	}
	if err := g.gatherPolicy(); err != nil {
		return err
	}
	if w.Completion != nil {
		f.At = w.CompletedAt
		f.Superseded = !g.options.asRecorded && g.superseded()
	}
	g.gatherChecks(ctx)
	if g.options.Rerun != nil {
		g.useRerun(g.options.Rerun)
	}
	g.gatherProofs(ctx)
	g.markReproductions(ctx)
	if w.Ended() {
		return nil
	}

	f.Conflicts = worktree.Conflicts
	if err := g.gatherTrailers(ctx); err != nil {
		return err
	}
	if err := g.gatherApprovals(ctx); err != nil {
		return err
	}
	f.Violations, err = ruleViolations(ctx, p, f.Policy.Rules, f.Change)
	if err != nil {
		return err
	}
	f.Hidden, err = newlyIgnoredSource(ctx, p, work)
	return err
}

// markExempt marks the files that were just like this before the workflow.
func markExempt(work []git.Change, exempt []git.File) []gates.Changed {
	var changed []gates.Changed
	for _, c := range work {
		i, listed := slices.BinarySearchFunc(exempt, c.Path, func(f git.File, name string) int { return strings.Compare(f.Path, name) })
		changed = append(changed, gates.Changed{Change: c, Exempt: listed && exempt[i].Blob == c.New})
	}
	return changed
}

// superseded reports whether anything that a completed workflow was proven on has changed since.
func (g *gatherer) superseded() bool {
	projectIsSame := g.View.Fingerprint == g.View.Seen.Fingerprint
	if projectIsSame && len(g.View.Worktree.Above) == 0 {
		return false
	}
	checks := g.Facts.Policy.Checks
	for name, check := range checks {
		// The records of earlier releases say nothing of the files above the project.
		proven := g.state.Completion.Contents[name]
		if proven != g.View.ContentOf(check) && proven != g.View.ContentInProject(check) {
			return true
		}
	}
	return len(checks) == 0 && !projectIsSame
}
