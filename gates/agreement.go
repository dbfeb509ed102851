package gates

import (
	"fmt"

	"github.com/zl/zl/workflow"
)

// This file holds what several gates ask about the user's agreement.

// minimum is the strength that consent must have.
func (f *Facts) minimum() workflow.Strength { return workflow.Strength(f.Policy.Consent.Minimum) }

func (f *Facts) assertionSuffices() bool { return workflow.Asserted.Meets(f.minimum()) }

// routeFor returns the easiest way in which an acceptance or a waiver can be given here without being refused.
func (f *Facts) routeFor(kind consentKind) route {
	relayed := workflow.Asserted
	if f.HooksActive {
		relayed = workflow.Quoted
	}
	mayBeRelayed := relayed.Meets(f.minimum()) && (kind == accepting || !f.HooksActive)
	switch {
	case mayBeRelayed || kind != accepting && kind != waiving:
		return relayedByAgent
	case f.minimum() == workflow.Signed:
		return signedAtTerminal
	case f.HooksActive:
		return sentAsMessage
	}
	return typedAtTerminal
}

// grantRefusal says why no grant covers the workflow, or returns "" if one does.
func (f *Facts) grantRefusal() string {
	switch {
	case f.Workflow.Grant == "":
		return "nothing shows that the user asked for this work"
	case f.Grant == nil:
		return "there is no grant " + f.Workflow.Grant
	case !f.Policy.Workflow.AllowGoalAuthorization:
		return "the settings do not allow grants"
	case !f.Grant.Consent.Strength.Meets(f.minimum()):
		return f.whyTooWeak("grant", f.Grant.Consent)
	}
	return f.Grant.Refusal(f.Workflow, f.Earlier, f.At)
}

func (f *Facts) coveredByGrant() bool { return f.grantRefusal() == "" }

func (f *Facts) whyTooWeak(what string, given workflow.Consent) string {
	if given.Rejected != "" {
		return "the " + what + "'s signature is refused: " + given.Rejected
	}
	return fmt.Sprintf("the %s is %s, and consent.minimum is %s", what, given.Strength, f.minimum())
}

// autonomous does not hold for work that names a grant, since the grant is its bound.
func (f *Facts) autonomous() bool {
	settings := f.Policy.Workflow
	return f.Workflow.Grant == "" && len(f.Contradictions) == 0 && settings.Mode == "autonomous" && settings.AutoAdvance
}
