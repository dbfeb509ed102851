package judge

import (
	"maps"

	"github.com/zl/zl/internal/consent"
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
	if len(f.Drift) == 0 {
		return nil
	}
	if f.DriftWaived() {
		f.Policy = present.Settings.With(g.View.Present)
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
