package gates

import (
	"github.com/zl/zl/workflow"
)

func acceptanceGate() definition {
	return definition{
		id:          "acceptance",
		purpose:     "The user accepted this result, or a grant covers it.",
		rule:        judgeAcceptance,
		level:       blocks,
		urgency:     urgencyAcceptance,
		overRange:   asRecorded,
		taintsRange: true,
	}
}

func judgeAcceptance(f *Facts) outcome {
	w := f.Workflow
	if w == nil {
		return notJudged("not required")
	}
	problem := "the user has not accepted this result"
	for _, accepted := range w.Acceptances { // if none holds, the latest says what is wrong
		switch {
		case !f.isPresentResult(accepted):
			problem = "the result has changed since the user accepted it"
		case !accepted.Consent.Strength.Meets(f.minimum()):
			problem = f.whyTooWeak("acceptance", accepted.Consent)
		default:
			return found(passed, "the user accepted this result (%s)", accepted.Consent.Strength)
		}
	}
	needsSignature := f.minimum() == workflow.Signed
	switch {
	case w.AcceptedInAdvance != nil && w.AcceptedInAdvance.Strength.Meets(f.minimum()):
		return found(passed, "given in advance (%s)", w.AcceptedInAdvance.Strength)
	case f.coveredByGrant():
		return found(passed, "grant %s covers it", w.Grant)
	case f.autonomous() && !needsSignature:
		return found(passed, "the project is set to autonomous")
	case f.awaitsYesToChangedTests():
		return found(failed, "%s", problem).askUser(acceptChangedTestsCommand())
	case needsSignature:
		return found(failed, "%s", problem).waitForUser("show the user the result and ask them to run: zl workflow accept --sign")
	}
	return found(failed, "%s", problem).askUser(acceptCommand())
}

// isPresentResult reports whether an acceptance is of the result as it is now.
// For work that changes no code, the authored files are that result.
func (f *Facts) isPresentResult(accepted workflow.Accepted) bool {
	if accepted.Change != f.ChangeDigest {
		return false
	}
	if f.Effect() == workflow.ChangesCode {
		return true
	}
	for gate, digest := range accepted.Authored {
		if f.Workflow.Marks[gate].Digest != digest {
			return false
		}
	}
	return true
}
