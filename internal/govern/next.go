package govern

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Step is something to do, with the reason for it.
type Step struct {
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

// Next suggests up to three steps. A suggestion is no permission.
func (p *Project) Next(ctx context.Context) ([]Step, error) {
	if p.AwaitsMigration() {
		return []Step{{"zl migrate", "Zhulong set this project up"}}, nil
	}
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
	steps := p.unattached()
	switch {
	case !p.Settings.HasManifest:
		steps = append(steps, Step{"zl init", "the project is not set up"})
	case len(p.Settings.Policy.Checks) == 0:
		steps = append(steps, Step{"declare checks.test.run in " + planning.ManifestFile, "no change of code can be proven without a check"})
	}
	if step, err := p.grantStep(); step != nil {
		return append(steps, *step), nil
	} else if err != nil {
		return nil, err
	}
	return append(steps, Step{`zl debug "REQUEST" --intent fix`, "no workflow is active; start one when the user asks for work"},
		Step{"zl check", "judge the uncommitted change without a workflow"}), nil
}

// grantStep returns what this checkout's live grant calls for between workflows, or nil if there is none.
func (p *Project) grantStep() (*Step, error) {
	grant, err := p.binding(nil)
	if grant == nil {
		return nil, err
	}
	children, err := p.Children(grant)
	if err != nil {
		return nil, err
	}
	live := "no workflow is active, and grant " + grant.ID + " is live"
	for _, milestone := range grant.Milestones[:slices.IndexFunc(grant.Milestones, sameMilestone(grant.StopAfter))+1] {
		work := workFor(grant, milestone)
		if slices.ContainsFunc(children, func(w *workflow.State) bool {
			return w.Status == workflow.Complete && strings.EqualFold(w.Milestone, milestone) && (w.Kind == work.Kind || w.Effect() == workflow.ChangesCode)
		}) {
			continue
		}
		if refusal := grant.Refusal(work, children, now()); refusal != "" {
			return &Step{"stop and tell the user", live + ", but does not cover " + milestone + ": " + refusal}, nil
		}
		words := []string{"zl", work.Kind, work.Request, "--authorization", grant.ID}
		if work.Intent == workflow.Fix {
			words = append(words, "--intent", workflow.Fix)
		}
		if grant.MilestoneFor(work.Request) != milestone {
			words = append(words, "--milestone", milestone)
		}
		return &Step{shell.Join(words), live + "; its next milestone is " + milestone}, nil
	}
	return &Step{"stop and tell the user", live + ", but its milestones up to " + grant.StopAfter + " are complete"}, nil
}

// workFor drafts a milestone's workflow: one that changes code if the grant covers that, or else any that it covers.
func workFor(grant *workflow.Grant, milestone string) *workflow.State {
	draft := func(kind, intent string) *workflow.State {
		w := &workflow.State{Started: workflow.Started{Kind: kind, Intent: intent, Request: milestone, Grant: grant.ID, Milestone: milestone}}
		if contract := grant.Contract(milestone); contract != nil {
			w.Request, w.ContractDigest = contract.Objective, contract.Digest()
		}
		return w
	}
	drafts := []*workflow.State{draft("execute-phase", workflow.AsKind), draft("debug", workflow.Fix), draft("plan-phase", workflow.AsKind)}
	for _, kind := range workflow.Kinds() {
		drafts = append(drafts, draft(kind.Name, kind.DefaultIntent()))
	}
	return drafts[max(slices.IndexFunc(drafts, func(w *workflow.State) bool { return grant.Refusal(w, nil, now()) == "" }), 0)]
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
