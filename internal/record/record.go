// Package record adds events to a workflow's ledger. Every write goes the same way:
// take the lock, judge, decide what to record, save, and judge again.
package record

import (
	"context"
	"os"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Act looks at a workflow's verdict and says what to record.
type Act func(*judge.Judgement) ([]workflow.Event, error)

// Events is the act that records the given events, whatever the verdict.
func Events(events ...workflow.Event) Act {
	return func(*judge.Judgement) ([]workflow.Event, error) { return events, nil }
}

// Do carries out an act on the workflow that the options select, and returns the verdict after it.
func Do(ctx context.Context, p *project.Project, options judge.Options, act Act) (*judge.Judgement, error) {
	// Without a workflow, nothing is to be written, not even a lock.
	if _, err := checkout.SelectToChange(p, options.ID); err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return DoIn(ctx, p, worktree, options, act)
}

// DoIn is Do for a working tree that is already scanned.
func DoIn(ctx context.Context, p *project.Project, worktree git.Worktree, options judge.Options, act Act) (*judge.Judgement, error) {
	var after *judge.Judgement
	err := p.Locked(ctx, func() (err error) {
		after, err = doLocked(ctx, p, worktree, options, act)
		return err
	})
	return after, err
}

func doLocked(ctx context.Context, p *project.Project, worktree git.Worktree, options judge.Options, act Act) (*judge.Judgement, error) {
	w, err := checkout.SelectToChange(p, options.ID)
	if err != nil {
		return nil, err
	}
	before, err := judge.Workflow(ctx, p, w, worktree, options)
	if err != nil {
		return nil, err
	}
	events, err := act(before)
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return before, nil
	}

	wasOpen := !w.Ended()
	active, _ := checkout.Active(p) // a workflow that is named can be abandoned even while the branch's is damaged
	if err := Save(p, before.Gathered, events...); err != nil {
		return nil, err
	}
	// The checkout is told only now, so that it never claims what the ledger lacks.
	wasActive := active != nil && active.ID == w.ID
	takenUp := active == nil && options.ID == "" && wasOpen
	if wasActive || takenUp {
		if err := checkout.Activate(ctx, p, w); err != nil {
			return nil, err
		}
	}
	if wasOpen && w.Ended() {
		if err := tidyUp(p, w); err != nil {
			return nil, err
		}
	}
	return judge.Workflow(ctx, p, w, worktree, options)
}

// Save stores events, after the change that they are about, and writes the workflow's views anew.
// The caller holds the write lock.
func Save(p *project.Project, gathered *judge.Gathered, events ...workflow.Event) error {
	w := gathered.Workflow
	if w.Break() == nil {
		events = append(gathered.View.PendingEvents(&w.State), events...)
	}
	if err := w.Add(p.Now(), events...); err != nil {
		return err
	}
	return w.Save()
}

// tidyUp follows the end of a workflow.
func tidyUp(p *project.Project, w *workflow.Workflow) error {
	for _, gate := range workflow.AuthoredGates() {
		file := w.AuthoredFile(gate)
		data, err := p.Store.Read(file)
		if err == nil && text.Decode(data) == w.Template(gate) {
			_ = os.Remove(p.Store.Path(file)) // an unused template that stays does no harm
		}
	}
	if w.Status != workflow.Complete {
		return nil
	}
	return checkout.Edit(p, func(state *checkout.State) { state.Completed = w.ID })
}
