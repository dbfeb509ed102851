package check

import (
	"context"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// run executes a check and records it, even if it was interrupted.
func (s *session) run(ctx context.Context, name string) error {
	declared := s.latest.Facts.Policy.Checks[name]
	executed, coverage, err := s.runner.RunMeasured(ctx, name, declared, s.coverageRequest(ctx, name))
	if err != nil {
		return err
	}
	recording := context.WithoutCancel(ctx)
	s.worktree, err = s.project.Scan(recording)
	if err != nil {
		return err
	}
	run, err := s.tieToContent(executed, declared)
	if err != nil {
		return err
	}
	run.Environment = s.options.Environment
	s.noteOutcome(run)
	if err := s.add(recording, &workflow.Ran{Run: run}); err != nil {
		return err
	}
	if ctx.Err() != nil || run.Problem != "" {
		return ctx.Err()
	}
	return s.recordMeasure(ctx, name, coverage)
}

// tieToContent compares the tree before and after a run, to say which content the run speaks of and what it left behind.
func (s *session) tieToContent(run evidence.Run, declared planning.Check) (evidence.Run, error) {
	state := s.journal.state()
	before := s.latest.View
	run.Leftovers = change.LeftBehind(before.Worktree, s.worktree, state.Leftovers, s.latest.Facts.Policy.Policy)
	isSource := change.SourceFilter(slices.Concat(state.Leftovers, run.Leftovers))
	isTested := func(f git.File) bool {
		leftByThisRun := slices.ContainsFunc(run.Leftovers, func(left git.File) bool { return left.Path == f.Path })
		return isSource(f) && !leftByThisRun && glob.Match(declared.Paths, f.Path)
	}

	filesBefore, err := change.WithoutWritebacks(s.project, before.Files, state.Writebacks)
	if err != nil {
		return evidence.Run{}, err
	}
	filesAfter, err := change.WithoutWritebacks(s.project, s.worktree.Files, state.Writebacks)
	if err != nil {
		return evidence.Run{}, err
	}
	filesAfter = filesAfter.Filter(isTested)
	// A run that the source changed under is recorded against the content that is there now, to say why it does not count.
	run.Content = change.WithAbove(s.project.Repo, s.project.Repo.Fingerprint(filesAfter), s.worktree, declared)
	changed := slices.Concat(git.Diff(filesBefore.Filter(isTested), filesAfter), change.EditedAbove(before.Worktree, s.worktree, declared))
	if len(changed) > 0 && run.Problem == "" {
		run.Problem = "source changed while it ran: " + text.Some(git.Tree(git.After(changed)).Paths())
	}
	return run, nil
}

// noteOutcome keeps one outcome for each check, the latest.
func (s *session) noteOutcome(run evidence.Run) {
	s.outcomes = slices.DeleteFunc(s.outcomes, func(o Outcome) bool { return o.Check == run.Check })
	s.outcomes = append(s.outcomes, outcomeOf(s.runner, run))
}

func outcomeOf(runner *evidence.Runner, run evidence.Run) Outcome {
	outcome := Outcome{Run: run}
	if !run.OK() {
		outcome.Excerpts, outcome.Log = runner.Explain(run)
	}
	return outcome
}
