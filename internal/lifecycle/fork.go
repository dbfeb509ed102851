package lifecycle

import (
	"context"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/checkpoint"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Forked is another try at a workflow's work.
type Forked struct {
	*judge.Judgement
	Restored checkpoint.Restored
}

// Fork restores a checkpoint, and starts a workflow there on the terms of the unfinished one, which it follows.
// It needs no consent, since it lifts no limit and keeps the base.
func Fork(ctx context.Context, p *project.Project, from checkpoint.Choice) (*Forked, error) {
	if err := consent.RefuseDriven(p, "start another try"); err != nil {
		return nil, err
	}
	source, err := checkout.SelectToChange(p, "")
	if err != nil {
		return nil, err
	}
	if source.Ended() {
		return nil, source.ErrEnded()
	}
	restored, err := checkpoint.Restore(ctx, p, from)
	if err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}

	start := source.Started
	start.Inherits = source.ID
	start.Branch = p.Repo.Branch
	forked := &Forked{Restored: restored}
	err = p.Locked(ctx, func() error {
		if err := joinGrant(p, &start); err != nil {
			return err
		}
		w, err := workflow.Create(p.Store, workflow.NewID(start.Kind+" "+start.Request), &start, p.Now())
		if err != nil {
			return err
		}
		gathered, err := judge.Workflow(ctx, p, w, worktree, judge.Options{})
		if err != nil {
			return err
		}
		if err := record.Save(p, gathered.Gathered, carriedOver(source)...); err != nil {
			return err
		}
		return checkout.Activate(ctx, p, w)
	})
	if err != nil {
		return nil, err
	}
	forked.Judgement, err = judge.Judge(ctx, p, judge.Options{})
	if err != nil {
		return nil, err
	}
	return forked, consent.JoinCaller(ctx, p, nil, forked.Workflow.ID, start.Grant)
}

// carriedOver repeats what was written and decided, which holds for any try. Open questions stay open.
func carriedOver(source *workflow.Workflow) []workflow.Event {
	var events []workflow.Event
	if plan, marked := source.Marks["plan"]; marked {
		events = append(events, &plan)
	}
	if source.Decisions != nil {
		events = append(events, source.Decisions)
	}
	return events
}
