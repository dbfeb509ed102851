package judge

import (
	"context"
	"maps"
	"reflect"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// rangeEnds names the base as the user gave it, its newest commit, and the commit at which the branch left it.
type rangeEnds struct {
	base, tip, fork string
}

// rangeTerms is the policy that a range is judged by, with what the gates need to know about it.
type rangeTerms struct {
	policy policy.Snapshot
	// drift is what the branch does to the policy.
	drift       []policy.Difference
	newerChecks []string

	noPolicy, noSigners     bool
	signedLock, wantsSigned bool
}

// readRangeTerms takes the policy at the base's tip, unless a signer has agreed to the branch's.
func readRangeTerms(
	ctx context.Context, p *project.Project, ends rangeEnds, settings planning.Policy, requireSigned bool,
) (rangeTerms, error) {
	present, err := p.Baseline(settings)
	if err != nil {
		return rangeTerms{}, err
	}
	atTip, hasPolicy, err := PolicyAtBase(ctx, p, ends.base, ends.tip)
	if err != nil {
		return rangeTerms{}, err
	}
	terms := rangeTerms{policy: present.Settings, noPolicy: true}
	if hasPolicy {
		terms, err = termsUnderBase(ctx, p, ends, atTip, present)
		if err != nil {
			return rangeTerms{}, err
		}
	}

	terms.policy.Signers = atTip.Settings.Signers
	terms.noSigners = len(atTip.Settings.Signers) == 0
	terms.wantsSigned = requireSigned || terms.policy.Consent.Minimum == string(workflow.Signed)
	switch {
	case terms.wantsSigned && terms.noSigners: // nobody could ever meet the demand
		terms.policy.Consent.Minimum = string(workflow.Asserted)
	case requireSigned: // or a change could escape the signatures by having no workflow
		terms.policy.Gates = maps.Collect(maps.All(terms.policy.Gates))
		terms.policy.Gates["governed"] = "block"
	}
	return terms, nil
}

// PolicyAtBase returns the policy that a commit of the base holds. Settings that cannot be read
// are an error, since the change would otherwise be judged by its own.
func PolicyAtBase(ctx context.Context, p *project.Project, base, commit string) (policy.Baseline, bool, error) {
	baseline, found, err := p.BaselineAt(ctx, commit)
	if err != nil {
		return policy.Baseline{}, false, fault.Failed("invalid_file", "at %s: %v", base, err).Then("correct the settings on %s", base)
	}
	return baseline, found, nil
}

func termsUnderBase(ctx context.Context, p *project.Project, ends rangeEnds, atTip, present policy.Baseline) (rangeTerms, error) {
	// What the base has changed since the fork is not the branch's doing.
	atFork, forkHasPolicy, err := p.BaselineAt(ctx, ends.fork)
	if err != nil {
		return rangeTerms{}, fault.Failed("invalid_file", "where the branch left %s: %v", ends.base, err).
			Then("merge %s or rebase on it", ends.base)
	}
	if !forkHasPolicy {
		atFork = atTip
	}

	terms := rangeTerms{policy: atTip.Settings}
	for _, name := range atTip.Settings.CheckNames() {
		if !forkHasPolicy || !reflect.DeepEqual(atFork.Settings.Checks[name], atTip.Settings.Checks[name]) {
			terms.newerChecks = append(terms.newerChecks, name)
		}
	}
	predatesZl := !forkHasPolicy && !p.Settings.HasManifest
	if !predatesZl {
		terms.drift = policy.Drift(atFork.Settings, present.Settings)
	}
	if len(terms.drift) > 0 {
		terms.signedLock, err = consent.HasSignedLock(p, present.Settings, consent.VerifierFor(p, atTip.Settings.Signers))
		if err != nil {
			return rangeTerms{}, err
		}
	}
	if terms.signedLock {
		terms.policy = present.Settings
	} else if atFork.Lock != nil && present.Lock == nil {
		terms.drift = append(terms.drift, policy.Difference{Path: "lock", Before: "present", Loosens: true})
	}
	return terms, nil
}
