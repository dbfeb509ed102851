package check

import (
	"context"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/workflow"
)

// replayAll carries out the replays that the named checks still lack.
func (s *session) replayAll(ctx context.Context, names []string) error {
	before := s.latest
	for _, name := range names {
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
	if len(c.Runs) == 0 || !c.HasTests || s.latest.Facts.Effect() != workflow.ChangesCode {
		return nil
	}
	replays := s.runner.Replays(s.latest.Subjects[name], c.Runs)
	defer replays.Close()
	for _, kind := range []evidence.ReplayKind{evidence.Base, evidence.OldTests, evidence.NewTests} {
		if !s.replayIsDue(name, kind) {
			continue
		}
		replay, err := replays.Run(ctx, kind)
		if err != nil {
			return err
		}
		if err := s.add(ctx, &workflow.Replayed{Replay: replay}); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) replayIsDue(name string, kind evidence.ReplayKind) bool {
	c := s.known(name)
	if _, done := c.Replays[kind]; done && !s.options.Force {
		return false
	}
	if kind == evidence.Base {
		run, _ := c.Latest()
		return len(run.Failures) > 0
	}
	// While the change itself fails its tests, the replays would only be run again after the next edit.
	if c.BrokenByChange() && s.latest.Verdict.Gate("verification").Blocking {
		return false
	}
	if kind == evidence.OldTests {
		return c.TouchesTests
	}
	return s.latest.Facts.Intent == workflow.Fix
}
