package check

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/turn"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// JudgeTurn gives the verdict on what an agent has changed since the user's message, by the runs that zl check has kept. It runs nothing.
func JudgeTurn(ctx context.Context, p *project.Project, t *turn.Turn) (*judge.Judgement, error) {
	p = turn.Reading(p)
	journal, err := openTurnJournal(ctx, p, t, judge.Options{})
	if err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return journal.add(ctx, worktree)
}

// runTurn checks the change of the calling agent's turn. It returns nil if there is no turn, or nothing has changed in it.
func runTurn(ctx context.Context, p *project.Project, options Options) (*Result, error) {
	t := turn.OfCaller(p)
	if t == nil {
		return nil, nil
	}
	j, err := JudgeTurn(ctx, p, t)
	if err != nil || len(j.Facts.Change) == 0 {
		return nil, err
	}
	p = turn.Reading(p)
	journal, err := openTurnJournal(ctx, p, t, options.Options)
	if err != nil {
		return nil, err
	}
	if options.Intent != "" {
		journal.bare.State.Intent = options.Intent
	}
	result, err := proveBare(ctx, p, journal, options)
	if result != nil {
		result.SinceMessage = true
	}
	return result, err
}

// openTurnJournal keeps its runs in the project, since an agent's sandbox may have another temporary folder than its hooks.
func openTurnJournal(ctx context.Context, p *project.Project, t *turn.Turn, options judge.Options) (*bareJournal, error) {
	base, err := t.BaseNow(ctx, p)
	if err != nil {
		return nil, err
	}
	bare := judge.NewBare(workflow.Started{Kind: workflow.LightKind, Intent: workflow.AsKind, Base: base, Policy: t.Policy})
	bare.ExcusesOldFailures = true
	if err := addDriftSinceMessage(p, bare); err != nil {
		return nil, err
	}
	latest, _, err := checkout.Current(p)
	if err != nil {
		return nil, err
	}
	if latest != nil { // it may have been completed in this very turn
		bare.TestWaivers = latest.TestWaivers()
	}

	dir, err := p.Store.Folder(turn.Dir)
	if err != nil {
		return nil, err
	}
	cache, err := planning.At(dir)
	if err != nil {
		return nil, err
	}
	return &bareJournal{project: p, bare: bare, options: options, cache: cache}, nil
}

// addDriftSinceMessage notes how the agent has loosened the settings. Checks that were only detected are no settings.
func addDriftSinceMessage(p *project.Project, bare *judge.Bare) error {
	if !p.Settings.HasManifest {
		return nil
	}
	present, err := p.Baseline(p.Settings.Policy)
	if err != nil {
		return err
	}
	drift := policy.Drift(bare.State.Policy.Settings, present.Settings)
	bare.Drift = slices.DeleteFunc(drift, func(d policy.Difference) bool { return !d.Loosens })
	return nil
}
