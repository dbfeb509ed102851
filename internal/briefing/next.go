package briefing

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Next suggests up to three steps. A suggestion is no permission.
func Next(ctx context.Context, p *project.Project) ([]judge.Step, error) {
	if p.AwaitsMigration() {
		return []judge.Step{{Command: "zl migrate", Reason: "Zhulong set this project up"}}, nil
	}
	j, err := judge.Active(ctx, p)
	if err != nil {
		return nil, err
	}
	if j != nil {
		return j.Steps(), nil
	}

	steps := append(judge.AttachSteps(p), setupSteps(p)...)
	underGrant, err := grantStep(p)
	if err != nil {
		return nil, err
	}
	if underGrant != nil {
		return append(steps, *underGrant), nil
	}
	return append(steps,
		judge.Step{Command: `zl debug "REQUEST" --intent fix`, Reason: "no workflow is active; start one when the user asks for work"},
		judge.Step{Command: "zl check", Reason: "judge the uncommitted change without a workflow"},
	), nil
}

func setupSteps(p *project.Project) []judge.Step {
	switch {
	case !p.Settings.HasManifest:
		return []judge.Step{{Command: "zl init", Reason: "the project is not set up"}}
	case len(p.Settings.Policy.Checks) == 0:
		return []judge.Step{{
			Command: "declare checks.test.run in " + planning.ManifestFile,
			Reason:  "no change of code can be proven without a check",
		}}
	}
	return nil
}

// grantStep returns what this checkout's live grant calls for between workflows, or nil if there is none.
func grantStep(p *project.Project) (*judge.Step, error) {
	grant, err := checkout.LiveGrant(p)
	if err != nil || grant == nil {
		return nil, err
	}
	children, err := checkout.Children(p, grant)
	if err != nil {
		return nil, err
	}

	const stop = "stop and tell the user"
	live := "no workflow is active, and grant " + grant.ID + " is live"
	work := nextMilestoneWork(grant, children, p.Now())
	if work == nil {
		return &judge.Step{Command: stop, Reason: live + ", but its milestones up to " + grant.StopAfter + " are complete"}, nil
	}
	if refusal := grant.Refusal(work, children, p.Now()); refusal != "" {
		return &judge.Step{Command: stop, Reason: live + ", but does not cover " + work.Milestone + ": " + refusal}, nil
	}
	words := []string{"zl", work.Kind, work.Request, "--authorization", grant.ID}
	if work.Intent == workflow.Fix {
		words = append(words, "--intent", workflow.Fix)
	}
	if grant.MilestoneFor(work.Request) != work.Milestone {
		words = append(words, "--milestone", work.Milestone)
	}
	return &judge.Step{Command: shell.Join(words), Reason: live + "; its next milestone is " + work.Milestone}, nil
}

// nextMilestoneWork drafts the workflow for the grant's first open milestone, or returns nil if none is left.
func nextMilestoneWork(grant *workflow.Grant, children []*workflow.State, now time.Time) *workflow.State {
	for _, milestone := range grant.Milestones {
		work := draftWork(grant, milestone, now)
		finishes := func(w *workflow.State) bool {
			rightWork := w.Kind == work.Kind || w.Effect() == workflow.ChangesCode
			return w.Status == workflow.Complete && strings.EqualFold(w.Milestone, milestone) && rightWork
		}
		if !slices.ContainsFunc(children, finishes) {
			return work
		}
		if strings.EqualFold(milestone, grant.StopAfter) {
			break
		}
	}
	return nil
}

// draftWork drafts a milestone's workflow: one that changes code if the grant covers that, or else any that it covers.
func draftWork(grant *workflow.Grant, milestone string, now time.Time) *workflow.State {
	draft := func(kind, intent string) *workflow.State {
		start := workflow.Started{Kind: kind, Intent: intent, Request: milestone, Grant: grant.ID, Milestone: milestone}
		if contract := grant.Contract(milestone); contract != nil {
			start.Request = contract.Objective
			start.ContractDigest = contract.Digest()
		}
		return &workflow.State{Started: start}
	}
	drafts := []*workflow.State{draft("execute-phase", workflow.AsKind), draft("debug", workflow.Fix), draft("plan-phase", workflow.AsKind)}
	for _, kind := range workflow.Kinds() {
		drafts = append(drafts, draft(kind.Name, kind.DefaultIntent()))
	}
	for _, work := range drafts {
		if grant.Refusal(work, nil, now) == "" {
			return work
		}
	}
	return drafts[0]
}
