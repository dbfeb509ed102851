package judge

import (
	"cmp"
	"slices"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
)

const maxSteps = 3

// Step is something to do, with the reason for it.
type Step struct {
	// Command is worded for an agent.
	Command string `json:"command"`
	Reason  string `json:"reason"`

	forUser string
}

// ForUser is the command as the user should read it.
func (s Step) ForUser() string { return cmp.Or(s.forUser, s.Command) }

// Steps lists what would clear the blocking gates, the most pressing first.
func (j *Judgement) Steps() []Step {
	var steps []Step
	for _, gate := range j.Verdict.Pressing() {
		listed := slices.ContainsFunc(steps, func(s Step) bool { return s.Command == gate.Next })
		if !listed && len(steps) < maxSteps {
			steps = append(steps, Step{Command: gate.Next, Reason: gate.ID + ": " + gate.Detail, forUser: gate.NextForUser()})
		}
	}
	if len(steps) == 0 && j.Workflow != nil && !j.Workflow.Ended() {
		return []Step{{Command: "zl workflow complete", Reason: "no gate blocks"}}
	}
	return steps
}

// AttachSteps returns the step that takes up this branch's latest workflow, if it is unfinished and came from another checkout.
func AttachSteps(p *project.Project) []Step {
	w := checkout.Unattached(p)
	if w == nil {
		return nil
	}
	return []Step{{Command: "zl workflow switch " + w.ID, Reason: "that workflow is unfinished, and not active in this checkout"}}
}
