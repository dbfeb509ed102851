package check

import (
	"context"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Conclusion says what else to record once a workflow's checks have run.
type Conclusion func(*Result) ([]workflow.Event, error)

// RunWorkflow runs what is due for a workflow, and then lets conclude add to its record.
func RunWorkflow(ctx context.Context, p *project.Project, w *workflow.Workflow, options Options, conclude Conclusion) (*Result, error) {
	if w.Ended() {
		return nil, w.ErrEnded()
	}
	options.ID = w.ID
	if w.Break() != nil { // nothing can be added to a broken record
		j, err := judge.Judge(ctx, p, options.Options)
		if err != nil {
			return nil, err
		}
		return &Result{Judgement: j}, nil
	}
	s, err := openSession(ctx, p, p.Store, &ledgerJournal{project: p, options: options.Options}, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	err = s.checkWorkflow(ctx, conclude)
	return s.result(), err
}

func (s *session) checkWorkflow(ctx context.Context, conclude Conclusion) error {
	if s.latest.Workflow.Status == workflow.Stopped {
		if err := s.add(ctx, &workflow.Resumed{}); err != nil {
			return err
		}
	}
	if s.needsRuns() {
		if err := s.runWhatIsDue(ctx); err != nil {
			return err
		}
	}
	if err := s.recordTracesAndImpact(ctx); err != nil {
		return err
	}
	concluding := func(j *judge.Judgement) ([]workflow.Event, error) {
		return conclude(&Result{Judgement: j, Runs: s.outcomes})
	}
	if _, err := record.DoIn(ctx, s.project, s.worktree, s.options.Options, concluding); err != nil {
		return err
	}
	return s.add(ctx)
}

func (s *session) needsRuns() bool {
	w := s.latest.Workflow
	askedFor := s.options.Force || len(s.options.Only) > 0 || len(s.options.Afresh) > 0
	return askedFor || w.Effect() == workflow.ChangesCode || w.Spec().Observes || len(w.Requirements) > 0
}

// recordTracesAndImpact puts on record how the named requirements stand, and what depends on the change.
func (s *session) recordTracesAndImpact(ctx context.Context) error {
	j := s.latest
	w := &j.Workflow.State
	events, err := matrix.Traced(s.project, w, j.Facts.Policy.Policy, j.View.Files, j.View.Fingerprint, j.LatestRuns())
	if err != nil {
		return err
	}
	source, digest := j.View.Source()
	if digest != "" && (w.Impact == nil || w.Impact.Change != digest) {
		impact, err := codemap.Mapped(ctx, s.project, j.View.Worktree.Files, source, digest)
		if err != nil {
			return err
		}
		if impact != nil {
			events = append(events, impact)
		}
	}
	if len(events) == 0 {
		return nil
	}
	return s.add(ctx, events...)
}

// ledgerJournal records in a workflow's ledger.
type ledgerJournal struct {
	project *project.Project
	options judge.Options
	latest  *workflow.Workflow
}

func (l *ledgerJournal) add(ctx context.Context, worktree git.Worktree, events ...workflow.Event) (*judge.Judgement, error) {
	j, err := record.DoIn(ctx, l.project, worktree, l.options, record.Events(events...))
	if err != nil {
		return nil, err
	}
	l.latest = j.Workflow
	return j, nil
}

func (l *ledgerJournal) state() *workflow.State { return &l.latest.State }
