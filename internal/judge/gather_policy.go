package judge

import (
	"maps"
	"slices"

	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// gatherPolicy settles which policy is in force: the one from the start, unless the user has agreed to its change.
func (g *gatherer) gatherPolicy() error {
	f := g.Facts
	present, err := g.project.Baseline(g.View.Present)
	if err != nil {
		return err
	}
	f.Policy = g.View.Baseline.Settings.With(g.View.Present)
	switch {
	case g.Workflow == nil:
	case g.state.Completion != nil:
		g.usePolicyAtCompletion(present)
	default:
		if err := g.gatherDrift(present); err != nil {
			return err
		}
	}

	if g.state.Completion == nil {
		g.adoptAddedSetups()
	}

	if base := g.options.reviewedUnder; base != nil { // a record cannot lower the terms on which it is reviewed
		f.Policy.Strict = base.Strict
		f.Policy.Gates = base.Gates
		f.Policy.Consent = base.Consent
		f.Policy.Workflow = base.Workflow
	}
	if g.options.RequireSigned {
		f.Policy.Consent.Minimum = string(workflow.Signed)
	}
	if g.options.Strict {
		f.Policy.Strict = true
	}
	return nil
}

// adoptAddedSetups uses a setup that the change adds, once a replay without it has been inconclusive.
// Used at once, a setup that fails would turn a finding into a doubt.
func (g *gatherer) adoptAddedSetups() {
	f := g.Facts
	for _, replay := range g.state.Replays {
		check, declared := f.Policy.Checks[replay.Check]
		added := g.View.Present.Checks[replay.Check].Setup
		if !declared || check.Setup != "" || added == "" || replay.Inconclusive == "" {
			continue
		}
		check.Setup = added
		f.Policy.Checks = maps.Clone(f.Policy.Checks)
		f.Policy.Checks[replay.Check] = check
	}
}

// usePolicyAtCompletion lets the settings move on after a completion. Only a lock still speaks of them.
func (g *gatherer) usePolicyAtCompletion(present policy.Baseline) {
	f := g.Facts
	completion := g.state.Completion
	f.Policy = completion.Policy.With(g.View.Present)
	if !g.state.Claimed() {
		maps.DeleteFunc(f.Policy.Checks, func(name string, _ planning.Check) bool { return completion.Contents[name] == "" })
	}
	if !g.options.asRecorded && len(policy.Drift(completion.Policy, present.Settings)) > 0 {
		f.Drift = policy.Baseline{Settings: present.Settings}.Drift(present)
	}
}

func (g *gatherer) gatherDrift(present policy.Baseline) error {
	f := g.Facts
	f.Drift = g.View.Baseline.Drift(present)
	// Settings that were edited just before the start are part of the change, and a lock tells what they were.
	if lock := g.View.Baseline.Lock; lock != nil && g.changesManifest() {
		f.Policy = f.Policy.WithoutAddedAids(*lock)
	}
	if len(f.Drift) == 0 {
		return nil
	}
	if f.DriftWaived() { // the user was not asked about an added aid
		f.Policy = present.Settings.With(g.View.Present).WithoutAddedAids(f.Policy)
		return nil
	}
	signed, err := consent.HasSignedLock(g.project, present.Settings, g.verify)
	if err != nil {
		return err
	}
	if signed {
		f.Policy = present.Settings.With(g.View.Present)
		f.Drift = nil
	}
	return nil
}

func (g *gatherer) changesManifest() bool {
	return slices.ContainsFunc(g.View.Seen.Change, func(c git.Change) bool { return c.Path == planning.ManifestFile })
}
