package briefing

import (
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// Milestone is the work that a live grant calls for next.
type Milestone struct {
	Grant *workflow.Grant
	// Work is a draft of the workflow. It is nil if no milestone is left.
	Work *workflow.State
	// Refusal says why the grant does not cover that work.
	Refusal string
	// Children are the workflows that were begun under the grant.
	Children []*workflow.State
}

// NextMilestone returns what this checkout's live grant calls for between workflows, or nil if there is no such grant.
func NextMilestone(p *project.Project) (*Milestone, error) {
	grant, err := checkout.LiveGrant(p)
	if err != nil || grant == nil {
		return nil, err
	}
	children, err := checkout.Children(p, grant)
	if err != nil {
		return nil, err
	}
	next := &Milestone{Grant: grant, Children: children}
	if open := OpenMilestones(grant, children, p.Now()); len(open) > 0 {
		next.Work = open[0]
		next.Refusal = grant.Refusal(next.Work, children, p.Now())
	}
	return next, nil
}

// Command starts the milestone's workflow.
func (m *Milestone) Command() string {
	words := []string{"zl", m.Work.Kind, m.Work.Request, "--authorization", m.Grant.ID}
	if m.Work.Intent == workflow.Fix {
		words = append(words, "--intent", workflow.Fix)
	}
	if m.Grant.MilestoneFor(m.Work.Request) != m.Work.Milestone {
		words = append(words, "--milestone", m.Work.Milestone)
	}
	return shell.Join(words)
}

// grantStep words NextMilestone as a step.
func grantStep(p *project.Project) (*judge.Step, error) {
	next, err := NextMilestone(p)
	if err != nil || next == nil {
		return nil, err
	}
	const stop = "stop and tell the user"
	live := "no workflow is active, and grant " + next.Grant.ID + " is live"
	switch {
	case next.Work == nil:
		return &judge.Step{Command: stop, Reason: live + ", but its milestones up to " + next.Grant.StopAfter + " are complete"}, nil
	case next.Refusal != "":
		return &judge.Step{Command: stop, Reason: live + ", but does not cover " + next.Work.Milestone + ": " + next.Refusal}, nil
	}
	return &judge.Step{Command: next.Command(), Reason: live + "; its next milestone is " + next.Work.Milestone}, nil
}

// OpenMilestones drafts a workflow for each milestone up to the grant's stop that none of its children has finished.
func OpenMilestones(grant *workflow.Grant, children []*workflow.State, now time.Time) []*workflow.State {
	var open []*workflow.State
	for _, milestone := range grant.Milestones {
		work := draftWork(grant, milestone, now)
		finishes := func(w *workflow.State) bool {
			rightWork := w.Kind == work.Kind || w.Effect() == workflow.ChangesCode
			return w.Status == workflow.Complete && strings.EqualFold(w.Milestone, milestone) && rightWork
		}
		if !slices.ContainsFunc(children, finishes) {
			open = append(open, work)
		}
		if strings.EqualFold(milestone, grant.StopAfter) {
			break
		}
	}
	return open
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
