package migrate

import (
	"context"
	"path"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func planGrants(_ context.Context, p *project.Project) ([]Step, error) {
	grants, err := zhulong.Grants(p.Store)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for _, old := range grants {
		if _, err := workflow.OpenGrant(p.Store, old.ID); !fault.Is(err, "grant_missing") {
			continue // it has a ledger already
		}
		steps = append(steps, Step{
			Subject:   "grant",
			ID:        old.ID,
			Detail:    describeGrant(old),
			originals: []string{old.File},
			run: func(_ context.Context, p *project.Project) error {
				if err := workflow.AdoptGrant(p.Store, old.ID, old.Granted, old.CreatedAt, old.RevokedAt, old.RevokeReason); err != nil {
					return err
				}
				return removeIfMoved(p, old.File, old.ID)
			},
		})
	}
	return steps, nil
}

func describeGrant(old zhulong.Grant) string {
	detail := "revoked"
	if old.RevokedAt.IsZero() {
		detail = "active, with no expiry"
	}
	for _, contract := range old.Contracts {
		if contract.Digest() != contract.Pinned {
			detail += "; the contract for " + contract.ID + " does not match its digest, so the grant covers nothing"
		}
	}
	return detail
}

func planWorkflows(ctx context.Context, p *project.Project) ([]Step, error) {
	workflows, err := zhulong.Workflows(p.Store)
	if err != nil {
		return nil, err
	}
	aheadOf := defaultBranchBehind(ctx, p)
	var steps []Step
	for _, old := range workflows {
		if _, err := workflow.Open(p.Store, old.ID); !fault.Is(err, "workflow_missing") {
			continue // it has a ledger already
		}
		steps = append(steps, Step{
			Subject:   "workflow",
			ID:        old.ID,
			Detail:    describeWorkflow(old, aheadOf),
			originals: []string{old.File},
			run:       func(ctx context.Context, p *project.Project) error { return adoptWorkflow(ctx, p, old) },
		})
	}
	return steps, nil
}

// defaultBranchBehind names the default branch if HEAD has commits that it lacks, or returns "".
func defaultBranchBehind(ctx context.Context, p *project.Project) string {
	name, tips := p.Repo.History().DefaultBranch(ctx)
	holdsHead := func(tip string) bool { return p.Repo.History().MergeBase(ctx, tip, p.Repo.Head) == p.Repo.Head }
	if len(tips) == 0 || slices.ContainsFunc(tips, holdsHead) {
		return ""
	}
	return name
}

func describeWorkflow(old zhulong.Workflow, aheadOf string) string {
	detail := "complete"
	if !old.Complete {
		detail = "running, with HEAD as its base"
		if aheadOf != "" {
			detail += "; what this branch has committed lies before that, so to have it judged, start a workflow with --base " + aheadOf
		}
		if len(old.Unmarked) > 0 {
			detail += "; changed since it was marked, so mark it again: " + text.Some(old.Unmarked)
		}
	}
	if len(old.Claims) > 0 {
		detail += "; " + text.Count(len(old.Claims), "evidence record") + " kept as claimed, not observed"
	}
	return detail
}

func adoptWorkflow(ctx context.Context, p *project.Project, old zhulong.Workflow) error {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return err
	}
	start := old.Start
	start.Branch = p.Repo.Branch
	start.Covered = start.Grant != ""
	start.Base = change.BaseAtHead(p)
	start.Policy, err = p.Baseline(p.PresentPolicy(worktree.Files))
	if err != nil {
		return err
	}
	if !old.Complete {
		dirty, err := change.Uncommitted(ctx, p, worktree)
		if err != nil {
			return err
		}
		start.Exempt = git.After(dirty)
	}

	w, err := workflow.Create(p.Store, old.ID, &start, old.CreatedAt)
	if err != nil {
		return err
	}
	if err := w.Add(old.UpdatedAt, eventsOf(p, old, start)...); err != nil {
		return err
	}
	if err := w.Save(); err != nil {
		return err
	}
	return removeIfMoved(p, old.File, old.ID)
}

// removeIfMoved takes a record away whose folder is not named by its id, as Zhulong's of a long goal is not.
func removeIfMoved(p *project.Project, file, id string) error {
	if path.Base(path.Dir(file)) == id {
		return nil
	}
	return remove(p, file)
}

func eventsOf(p *project.Project, old zhulong.Workflow, start workflow.Started) []workflow.Event {
	var events []workflow.Event
	for _, gate := range workflow.AuthoredGates() {
		file := old.Marks[gate]
		if file == "" {
			continue
		}
		content := p.ReadText(file)
		mark := &workflow.Marked{Gate: gate, Path: file, Digest: workflow.TextDigest(content)}
		if !old.Complete {
			mark.Citations = docs.PinProse(p, content)
		}
		events = append(events, mark)
	}
	if old.Decisions != nil {
		events = append(events, old.Decisions)
	}
	for _, claim := range old.Claims {
		events = append(events, claim)
	}
	// Zhulong did not record what a workflow changed. So a completed one accounts for no file,
	// and no acceptance holds for a running one.
	if !old.Complete {
		return events
	}
	events = append(events, &workflow.Seen{Base: start.Base, Change: []git.Change{}})
	if old.Acceptance != nil {
		events = append(events, &workflow.Accepted{Change: change.Digest(nil), Consent: *old.Acceptance})
	}
	return append(events, &workflow.Completed{Policy: start.Policy.Settings})
}
