package gates

import (
	"slices"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func authorizationGate() definition {
	return definition{
		id:          "authorization",
		purpose:     "The user asked for this work, or a grant covers it.",
		rule:        judgeAuthorization,
		level:       blocks,
		urgency:     urgencyAuthorization,
		overRange:   asRecorded,
		taintsRange: true,
	}
}

func judgeAuthorization(f *Facts) outcome {
	w := f.Workflow
	if w == nil {
		return notJudged("not required")
	}
	if denial := dependencyDenial(f); denial != "" {
		return dependenciesChanged(f, denial)
	}
	needed := f.minimum()
	if needed == workflow.Signed {
		needed = workflow.Asserted // a request is made before there is anything to sign
	}
	refusal := f.grantRefusal()
	switch {
	case refusal == "":
		return authorizedByGrant(f)
	case w.Authorization != nil && w.Authorization.Strength.Meets(needed):
		return found(passed, "the user asked for this work (%s)", w.Authorization.Strength)
	case f.autonomous():
		return found(passed, "the project is set to autonomous")
	case w.Grant == "" && !f.Policy.Workflow.RequireExplicitUserIntent:
		return found(passed, "the project requires no explicit request")
	case w.Grant != "" && f.Grant == nil:
		return found(failed, "%s", refusal).then("start again with an id from: zl workflow grants")
	case w.Authorization != nil:
		refusal = f.whyTooWeak("request", *w.Authorization)
	}
	return found(failed, "%s", refusal).askUser(widenCommand("zl workflow amend"))
}

// dependencyDenial says why a grant forbids the change to a dependency list, or returns "".
func dependencyDenial(f *Facts) string {
	if f.Binding == nil || len(f.Dependencies) == 0 {
		return ""
	}
	if f.Binding.Status(f.At) != "active" && !f.coveredByGrant() {
		return ""
	}
	return f.Binding.Denial("dependencies", f.Workflow, f.At)
}

func dependenciesChanged(f *Facts, denial string) outcome {
	o := found(failed, "the dependency list in %s changed, and %s", text.Some(f.Dependencies), denial)
	for _, name := range f.Dependencies {
		o = o.with(Finding{Path: name, Message: "the dependency list changed"})
	}
	return o.then("undo that change").orConsent(widenCommand("zl workflow allow dependencies"))
}

func authorizedByGrant(f *Facts) outcome {
	w := f.Workflow
	o := found(passed, "grant %s covers %s", w.Grant, w.Milestone)
	underGrant := append(slices.Clip(f.Earlier), w)
	for _, message := range f.Grant.Warnings(underGrant, f.At) {
		o.detail += "; warning: " + message
	}
	return o
}
