package check

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// openUnrecorded opens a session that sees the change and the settings as zl check would, and to which nothing is added.
func openUnrecorded(ctx context.Context, p *project.Project, options Options) (*session, error) {
	w, err := namedOrActive(p, options.ID)
	if err != nil {
		return nil, err
	}
	if w != nil {
		if w.Ended() {
			return nil, w.ErrEnded()
		}
		if options.Base != "" {
			return nil, fault.Failed("workflow_active", "workflow %s is active, and has its own base", w.ID).Then("zl check --quick")
		}
		return openSession(ctx, p, p.Store, readOnlyLedger{project: p, workflow: w}, options)
	}
	bare, err := describeBare(ctx, p, options)
	if err != nil {
		return nil, err
	}
	home, err := tempStore(p)
	if err != nil {
		return nil, err
	}
	return openSession(ctx, p, home, &bareJournal{project: p, bare: bare, cache: home}, options)
}

// readOnlyLedger judges a workflow without bringing its record up to date.
type readOnlyLedger struct {
	project  *project.Project
	workflow *workflow.Workflow
}

func (l readOnlyLedger) add(ctx context.Context, worktree git.Worktree, _ ...workflow.Event) (*judge.Judgement, error) {
	return judge.Workflow(ctx, l.project, l.workflow, worktree, judge.Options{})
}

func (l readOnlyLedger) state() *workflow.State { return &l.workflow.State }
