package govern

import (
	"context"
	"slices"

	"github.com/zl/zl/planning"
)

// Step is something to do, with the reason for it.
type Step struct {
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

// Next suggests up to three steps. A suggestion is no permission.
func (p *Project) Next(ctx context.Context) ([]Step, error) {
	active, err := p.Active()
	if err != nil {
		return nil, err
	}
	if active != nil {
		j, err := p.Judge(ctx, active.ID)
		if err != nil {
			return nil, err
		}
		return j.Steps(), nil
	}
	var steps []Step
	switch {
	case !p.Settings.HasManifest:
		steps = append(steps, Step{"zl init", "the project is not set up"})
	case len(p.Settings.Policy.Checks) == 0:
		steps = append(steps, Step{"declare checks.test.run in " + planning.ManifestFile, "no change of code can be proven without a check"})
	}
	return append(steps, Step{`zl debug "REQUEST" --intent fix`, "no workflow is active; start one when the user asks for work"},
		Step{"zl check", "judge the uncommitted change without a workflow"}), nil
}

// Steps lists what would clear the blocking gates, the most pressing first.
func (j *Judgement) Steps() []Step {
	var steps []Step
	for _, gate := range j.Verdict.Pressing() {
		if len(steps) < 3 && !slices.ContainsFunc(steps, func(s Step) bool { return s.Command == gate.Next }) {
			steps = append(steps, Step{gate.Next, gate.ID + ": " + gate.Detail})
		}
	}
	if len(steps) == 0 && j.Workflow != nil && !j.Workflow.Ended() {
		return []Step{{"zl workflow complete", "no gate blocks"}}
	}
	return steps
}
