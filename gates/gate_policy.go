package gates

import (
	"slices"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
)

func policyGate() definition {
	return definition{
		id:            "policy",
		purpose:       "The work has not loosened the rules that it is judged by.",
		rule:          judgePolicy,
		appliesToBare: func(f *Facts) bool { return len(f.Drift) > 0 },
		level:         alwaysBlocks,
		waivable:      true,
		urgency:       urgencyPolicy,
		bindsMigrated: true,
		overRange:     byRangeRule(judgeBranchPolicy),
	}
}

func judgePolicy(f *Facts) outcome {
	if len(f.Drift) == 0 {
		return found(passed, "unchanged")
	}
	var paths []string
	for _, difference := range f.Drift {
		paths = append(paths, difference.Path)
	}
	return found(failed, "the policy has changed: %s", text.Some(paths)).
		with(driftFindings(f.Drift)...).
		then("undo the change to the settings").
		orConsent(waiveCommand("policy"))
}

func driftFindings(drift []policy.Difference) []Finding {
	var findings []Finding
	for _, difference := range drift {
		key := difference.Path + "=" + text.Digest(difference.After)[:12]
		findings = append(findings, Finding{Message: difference.String(), Key: key})
	}
	return findings
}

// DriftWaived reports whether the policy has changed and the user has waived every difference.
// The changed policy is then the one in force.
func (f *Facts) DriftWaived() bool {
	findings := driftFindings(f.Drift)
	markWaived(f, "policy", findings)
	return len(findings) > 0 && !slices.ContainsFunc(findings, func(finding Finding) bool { return !finding.Waived })
}

func judgeBranchPolicy(r *Range) outcome {
	var changes []Finding
	loosens := false
	verb := "tightens"
	for _, difference := range r.Whole.Drift {
		if difference.Path == "signers" && difference.Before == "" { // the first signers can only come in unsigned
			difference.Loosens = false
			verb = "adds the first signers to"
		}
		changes = append(changes, Finding{Message: difference.String()})
		loosens = loosens || difference.Loosens
	}
	switch {
	case r.NoPolicy:
		return found(remark, "%s has no policy, so the branch is judged by its own", r.Base)
	case len(changes) == 0:
		return found(passed, "as at %s", r.Base)
	case r.SignedLock:
		return found(passed, "changed, with a lock that an allowed signer signed").with(changes...)
	case loosens:
		return found(failed, "the branch loosens the policy: %s", summarise(changes)).with(changes...).then(r.howToLoosen())
	}
	return found(remark, "the branch %s the policy, which applies once it is merged: %s", verb, summarise(changes)).with(changes...)
}

func (r *Range) howToLoosen() string {
	if !r.NoSigners {
		return "undo that change, or have one of the base's allowed signers run: zl policy lock --sign"
	}
	return "undo that change; or, since " + r.Base + " has no allowed signers, " +
		"first have a maintainer merge the policy change, or a signer's key in " + policy.SignersFile
}
