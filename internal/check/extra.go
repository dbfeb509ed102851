package check

import (
	"context"
	"time"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// RunExtra runs and records a command that is no declared check. It proves nothing to the gates.
func RunExtra(ctx context.Context, p *project.Project, options judge.Options, command string, limit time.Duration) (*Result, error) {
	w, err := checkout.SelectToChange(p, options.ID)
	if err != nil {
		return nil, err
	}
	if w.Ended() {
		return nil, w.ErrEnded()
	}
	options.ID = w.ID
	s, err := openSession(ctx, p, p.Store, &ledgerJournal{project: p, options: options}, Options{Options: options})
	if err != nil {
		return nil, err
	}
	defer s.close()
	err = s.runExtra(ctx, command, limit)
	return s.result(), err
}

func (s *session) runExtra(ctx context.Context, command string, limit time.Duration) error {
	// A declared check counts as itself under any name, or its failure could be hidden.
	settings := s.latest.Facts.Policy
	for _, name := range settings.CheckNames() {
		if shell.Same(command, settings.Checks[name].Run) {
			return s.run(ctx, name)
		}
	}

	extra := planning.NewCheck("", command)
	extra.Timeout = limit.String()
	run, err := s.runner.Run(ctx, "", extra)
	if err != nil {
		return err
	}
	run.Content = s.latest.View.Fingerprint
	s.noteOutcome(run)
	entry := &workflow.Recorded{Summary: "extra command", Type: "run", Command: run.Command, Result: run.Summary(), Runs: []string{run.ID}}
	if err := s.rescan(context.WithoutCancel(ctx), &workflow.Ran{Run: run}, entry); err != nil {
		return err
	}
	return ctx.Err()
}

// Unrecorded is a run that no verdict rests on, such as a task's.
type Unrecorded struct {
	Name     string
	Check    planning.Check
	Settings planning.Policy
	Files    git.Tree
}

// RunUnrecorded does not mind edits during the run, since other agents may be at work.
func RunUnrecorded(ctx context.Context, p *project.Project, job Unrecorded) (*Outcome, error) {
	if _, declared := job.Settings.Checks[job.Name]; declared { // its report files are shared with zl check
		unlock, err := lockChecks(ctx, p, p.Store)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	runner, err := newRunner(p, p.Store)
	if err != nil {
		return nil, err
	}
	runner.Policy = job.Settings
	runner.Files = job.Files
	run, err := runner.Run(ctx, job.Name, job.Check)
	if err != nil {
		return nil, err
	}
	return new(outcomeOf(runner, run)), ctx.Err()
}
