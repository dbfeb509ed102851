package gates

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// The gates in this file are about what the user has agreed to.

// grantRefusal says why no grant covers the workflow, or returns "" if one does.
func grantRefusal(f *Facts) string {
	switch {
	case f.Workflow.Grant == "":
		return "nothing shows that the user asked for this work"
	case f.Grant == nil:
		return "there is no grant " + f.Workflow.Grant
	case !f.Policy.Workflow.AllowGoalAuthorization:
		return "the settings do not allow grants"
	case !f.Grant.Consent.Strength.Meets(f.minimum()):
		return tooWeak(f, "grant", f.Grant.Consent)
	}
	return f.Grant.Refusal(f.Workflow, f.Earlier, f.At)
}

func tooWeak(f *Facts, what string, consent workflow.Consent) string {
	if consent.Rejected != "" {
		return "the " + what + "'s signature is refused: " + consent.Rejected
	}
	return "the " + what + " is " + string(consent.Strength) + ", and consent.minimum is " + string(f.minimum())
}

// autonomous does not rescue work that names a grant: the grant is its bound.
func autonomous(f *Facts) bool {
	return f.Workflow.Grant == "" && len(f.Contradictions) == 0 && f.Policy.Workflow.Mode == "autonomous" && f.Policy.Workflow.AutoAdvance
}

func authorization(f *Facts) outcome {
	if f.Binding != nil && len(f.Dependencies) > 0 {
		if denial := f.Binding.Denial("dependencies", f.Workflow, f.At); denial != "" && (f.Binding.Status(f.At) == "active" || grantRefusal(f) == "") {
			o := found(failed, "the dependency list in %s changed, and %s", text.Some(f.Dependencies), denial).
				then("undo that change" + orWaive + "zl workflow allow dependencies " + userWords)
			for _, path := range f.Dependencies {
				o = o.with(Finding{Path: path, Message: "the dependency list changed"})
			}
			return o
		}
	}
	w, refusal := f.Workflow, grantRefusal(f)
	// A request is made before there is anything to sign.
	needed := f.minimum()
	if needed == workflow.Signed {
		needed = workflow.Asserted
	}
	switch {
	case refusal == "":
		o := found(passed, "grant %s covers %s", w.Grant, w.Milestone)
		for _, warning := range f.Grant.Warnings(append(slices.Clip(f.Earlier), w), f.At) {
			o.detail += "; warning: " + warning
		}
		return o
	case w.Authorization != nil && w.Authorization.Strength.Meets(needed):
		return found(passed, "the user asked for this work (%s)", w.Authorization.Strength)
	case autonomous(f):
		return found(passed, "the project is set to autonomous")
	case w.Grant == "" && !f.Policy.Workflow.RequireExplicitUserIntent:
		return found(passed, "the project requires no explicit request")
	case w.Grant != "" && f.Grant == nil:
		return found(failed, "%s", refusal).then("start again with an id from: zl workflow grants")
	case w.Authorization != nil:
		refusal = tooWeak(f, "request", *w.Authorization)
	}
	return found(failed, "%s", refusal).askUser("zl workflow amend " + userWords)
}

func acceptance(f *Facts) outcome {
	w := f.Workflow
	problem := "the user has not accepted this result"
	for _, a := range w.Acceptances { // the latest has the last word on what is wrong
		switch {
		case a.Change != f.ChangeDigest || rewrittenSince(f, a):
			problem = "the result has changed since the user accepted it"
		case !a.Consent.Strength.Meets(f.minimum()):
			problem = tooWeak(f, "acceptance", a.Consent)
		default:
			return found(passed, "the user accepted this result (%s)", a.Consent.Strength)
		}
	}
	switch {
	case w.AcceptedInAdvance != nil && w.AcceptedInAdvance.Strength.Meets(f.minimum()):
		return found(passed, "given in advance (%s)", w.AcceptedInAdvance.Strength)
	case grantRefusal(f) == "":
		return found(passed, "grant %s covers it", w.Grant)
	case autonomous(f) && f.minimum() != workflow.Signed:
		return found(passed, "the project is set to autonomous")
	}
	o := found(failed, "%s", problem).askUser("zl workflow accept " + userWords)
	if f.minimum() == workflow.Signed {
		o.next = "ask them to run: zl workflow accept --sign"
	}
	o.next = "show the user the result and " + o.next
	return o
}

// rewrittenSince matters where the authored files are the result.
func rewrittenSince(f *Facts, a workflow.Accepted) bool {
	for gate, digest := range a.Authored {
		if f.Effect() != workflow.ChangesCode && f.Workflow.Marks[gate].Digest != digest {
			return true
		}
	}
	return false
}

func decisions(f *Facts) outcome {
	o := decisionRecord(f)
	if len(f.Disputed) > 0 && o.severity == passed {
		o = found(remark, "an open contradiction in the project's memory: %s", f.Disputed[0]).then("ask the user which holds, then: zl memory link ID supersedes OTHER")
	}
	return o.with(findingsOf(f.Disputed)...)
}

func decisionRecord(f *Facts) outcome {
	record := f.Workflow.Decisions
	switch {
	case record == nil && f.Workflow.Spec().Decisions:
		return found(failed, "no decisions are recorded").then(`zl workflow decisions --confirmed "WHAT WAS DECIDED"`)
	case record == nil:
		return found(passed, "not required")
	case !record.Unsettled():
		return found(passed, "%d confirmed, none open", len(record.Confirmed))
	}
	var open, clearing []string
	var findings []Finding
	for _, list := range []struct {
		noun, flag string
		items      []string
	}{{"open question", "--open-questions", record.OpenQuestions}, {"contradiction", "--contradictions", record.Contradictions}} {
		if len(list.items) > 0 {
			open, clearing = append(open, text.Count(len(list.items), list.noun)), append(clearing, list.flag+` ""`)
		}
		for _, item := range list.items {
			findings = append(findings, Finding{Message: list.noun + ": " + item})
		}
	}
	if record.MaterialDecisionRequired {
		open, clearing = append(open, "a material decision is pending"), append(clearing, "--material-decision-required false")
	}
	o := found(failed, "%s", strings.Join(open, ", ")).with(findings...).
		then(`ask the user, then: zl workflow decisions --confirmed "THEIR ANSWER" ` + strings.Join(clearing, " "))
	o.needsUser = true
	return o
}
