package check

import (
	"context"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// replayAll carries out the replays that the named checks still lack.
func (s *session) replayAll(ctx context.Context, names []string) error {
	before := s.latest
	for _, name := range names {
		key := s.latest.Subjects[name].Key()
		if err := s.replay(ctx, name); err != nil {
			return err
		}
		if s.latest.Subjects[name].Key() == key {
			continue
		}
		// An inconclusive replay has let the check adopt the setup command that the change adds.
		if err := s.replay(ctx, name); err != nil {
			return err
		}
	}
	if s.latest == before {
		return nil
	}
	// A replay's key pins the content that it saw, so an edit meanwhile voids it.
	return s.rescan(ctx)
}

func (s *session) replay(ctx context.Context, name string) error {
	c := s.known(name)
	hasReplays := c.HasTests || c.TouchesTests || s.latest.Facts.ExcusesOldFailures
	if len(c.Runs) == 0 || !hasReplays || s.latest.Facts.Effect() != workflow.ChangesCode {
		return nil
	}
	replays := s.runner.Replays(s.latest.Subjects[name], c.Runs)
	defer replays.Close()
	earlier, err := s.earlierRuns(name)
	if err != nil {
		return err
	}
	replays.After(earlier)
	for _, kind := range []evidence.ReplayKind{evidence.Base, evidence.OldTests, evidence.NewTests} {
		if !s.replayIsDue(name, kind, replays) {
			continue
		}
		replay, err := replays.Run(ctx, kind)
		if err != nil {
			return err
		}
		// Most changes to code alone do nothing to any test, which needs no record.
		if kind == evidence.OldTests && !s.known(name).TouchesTests && len(replay.Changes) == 0 {
			continue
		}
		if err := s.add(ctx, &workflow.Replayed{Replay: replay}); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) replayIsDue(name string, kind evidence.ReplayKind, replays *evidence.Replays) bool {
	c := s.known(name)
	replay, done := c.Replays[kind]
	if done && !s.options.Force && !replays.Outdates(replay) {
		return false
	}
	if kind == evidence.Base {
		run, _ := c.Latest()
		return c.HasTests && len(run.Failures) > 0 || s.latest.Facts.ExcusesOldFailures && run.ExitCode > 0 && !run.OK()
	}
	if !c.HasTests && (kind == evidence.NewTests || !c.TouchesTests) {
		return false
	}
	// While the change itself fails its tests, the replays would only be run again after the next edit.
	if c.BrokenByChange() && s.latest.Verdict.Gate("verification").Blocking {
		return false
	}
	return kind == evidence.OldTests || s.latest.Facts.Intent == workflow.Fix
}

// earlierRuns lists the runs of a check that this work made on other content, oldest first.
func (s *session) earlierRuns(name string) ([]evidence.Run, error) {
	var runs []evidence.Run
	var err error
	if bare, ok := s.journal.(*bareJournal); ok {
		runs = bare.runsOfThisWork()
	} else {
		runs, err = runsWithInherited(s.project, s.journal.state())
	}
	present, _ := s.known(name).Latest()
	return slices.DeleteFunc(runs, func(run evidence.Run) bool { return run.Check != name || run.Content == present.Content }), err
}

// runsWithInherited adds to a workflow's runs those of the unfinished workflows that it carries on from.
func runsWithInherited(p *project.Project, w *workflow.State) ([]evidence.Run, error) {
	runs := slices.Clone(w.Runs)
	for visited := []string{w.ID}; !slices.Contains(visited, w.Inherits); visited = append(visited, w.ID) {
		previous, err := checkout.OpenIfPresent(p, w.Inherits)
		if err != nil || previous == nil {
			return runs, err
		}
		w = &previous.State
		runs = slices.Concat(w.Runs, runs)
	}
	return runs, nil
}
