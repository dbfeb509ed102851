package ci

import (
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/workflow"
)

// commentMarker lets the action find its comment again.
const commentMarker = "<!-- zl completion-check -->"

// Advice words what would clear a gate for whoever reads a job's result, who is a person.
func (r Result) Advice(gate gates.Gate) string {
	onlyExpectations := gate.ID == "tests" && len(gate.Open()) > 0 && len(gate.Open()) == len(r.Verdict.ChangedExpectations())
	approvalCounts := workflow.Observed.Meets(workflow.Strength(r.Facts.Policy.Consent.Minimum))
	if onlyExpectations && approvalCounts && r.Base != "" && OnActions() {
		return "have another member approve the pull request's latest commit; or, " + gate.NextForUser()
	}
	return gate.NextForUser()
}

// Comment returns the brief verdict as Markdown. In a code block, no test's name can mention anyone or link anywhere.
func (r Result) Comment() string {
	verdict := brief.Of(r.Judgement, brief.AtTerminal)
	verdict.Next = ""
	if gate, blocked := r.Verdict.Next(); blocked {
		verdict.Next = r.Advice(gate)
	}
	body := secret.Mask(verdict.String())
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	return strings.Join([]string{commentMarker, "### zl: completion " + r.Completion(), fence + "text", body, fence, ""}, "\n")
}
