package gates

import (
	"fmt"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func consentGate() definition {
	return definition{
		id:           "consent",
		purpose:      "The user's consent can be verified on this machine.",
		level:        advises,
		takesNoLevel: true,
		overRange:    byRangeRule(judgeConsent),
		lastInRange:  true,
	}
}

// judgeConsent lists what rests on the record alone. Another machine can verify only a signature.
func judgeConsent(r *Range) outcome {
	var unverified []Finding
	for _, w := range r.Workflows {
		if w.counts() {
			unverified = append(unverified, unsignedConsents(w.Facts)...)
		}
	}
	switch {
	case r.NoSigners && r.WantsSigned:
		return found(remark, "%s has no allowed signers, so signatures cannot be required", r.Base).with(unverified...)
	case len(unverified) > 0:
		return found(remark, "%s cannot be verified here", text.Count(len(unverified), "consent")).with(unverified...)
	}
	return found(passed, "nothing rests on unverified consent")
}

func unsignedConsents(f *Facts) []Finding {
	all := f.Workflow.Consents()
	if f.Grant != nil {
		all = append(all, workflow.Given{What: "Granted " + f.Grant.ID, Consent: f.Grant.Consent})
	}
	var findings []Finding
	for _, given := range all {
		if given.Strength != workflow.Signed {
			findings = append(findings, Finding{Message: fmt.Sprintf("%s: %s: %s", f.Workflow.ID, given.What, given.Consent)})
		}
	}
	return findings
}
