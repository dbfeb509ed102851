package check

import (
	"context"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/project"
)

// Tried is a check that was run, and then replayed with nothing changed.
type Tried struct {
	Outcome
	// Replay is nil if the run gave nothing to compare a replay with.
	Replay *evidence.Trial
}

// Try runs and replays each check that has tests, to see what zl could prove here. It records nothing.
func Try(ctx context.Context, p *project.Project) ([]Tried, error) {
	s, err := openUnrecorded(ctx, p, Options{})
	if err != nil {
		return nil, err
	}
	defer s.close()
	settings := s.latest.Facts.Policy
	var all []Tried
	for _, name := range settings.CheckNames() {
		if !settings.Checks[name].Tests {
			continue
		}
		tried, err := s.try(ctx, name)
		if err != nil {
			return all, err
		}
		all = append(all, tried)
	}
	return all, nil
}

func (s *session) try(ctx context.Context, name string) (Tried, error) {
	run, err := s.runner.Run(ctx, name, s.latest.Facts.Policy.Checks[name])
	if err != nil {
		return Tried{}, err
	}
	tried := Tried{Outcome: outcomeOf(s.runner, run)}
	if ctx.Err() != nil || !run.OK() && run.Passed == 0 {
		return tried, ctx.Err()
	}
	replays := s.runner.Replays(s.latest.Subjects[name], []evidence.Run{run})
	defer replays.Close()
	trial, err := replays.Try(ctx)
	tried.Replay = &trial
	return tried, err
}
