package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// GrantRequest asks for a grant. Its contracts and consent are filled in by Authorize.
type GrantRequest struct {
	workflow.Granted
	ID    string
	Claim consent.Claim
}

// Authorize records a grant and makes it this checkout's.
func Authorize(ctx context.Context, p *project.Project, request GrantRequest) (*workflow.Grant, error) {
	about := consent.Subject{Act: consent.Authorize}
	if !request.Claim.Given() { // refused before the other faults, which would not matter
		_, err := consent.Weigh(p, request.Claim, about)
		return nil, err
	}
	if !p.Settings.Policy.Workflow.AllowGoalAuthorization {
		return nil, fault.Failed("grants_disabled", "workflow.allow_goal_authorization is off").Then("ask the user for each workflow instead")
	}
	granted := request.Granted
	granted.Goal = secret.Excerpt(cmp.Or(granted.Goal, request.Claim.Text))
	granted.Scope = cmp.Or(secret.Excerpt(granted.Scope), granted.Goal)
	if err := settleMilestones(p, &granted); err != nil {
		return nil, err
	}
	id := cmp.Or(request.ID, workflow.NewID(cmp.Or(granted.Goal, "goal")))
	about.Statement = granted.Statement(id)
	given, err := consent.Require(p, request.Claim, about, p.Settings.Policy.Consent.Minimum)
	if err != nil {
		return nil, err
	}
	granted.Consent = given

	var grant *workflow.Grant
	err = p.Locked(ctx, func() (err error) {
		grant, err = workflow.CreateGrant(p.Store, id, granted, p.Now())
		if err != nil {
			return err
		}
		return checkout.Edit(p, func(state *checkout.State) { state.Grant = grant.ID })
	})
	if err != nil {
		return nil, err
	}
	return grant, consent.JoinCaller(ctx, p, &given, grant.ID)
}

// settleMilestones fills in a grant's milestones, their contracts, and the one to stop after.
func settleMilestones(p *project.Project, granted *workflow.Granted) error {
	var listed []string
	for _, typed := range granted.Milestones {
		id := workflow.MilestoneID(typed)
		if indexOfMilestone(listed, id) < 0 {
			listed = append(listed, id)
		}
	}
	granted.Milestones = listed
	granted.Contracts = []workflow.PinnedContract{}
	if granted.ContractSource != "" {
		if err := pinContracts(p, granted); err != nil {
			return err
		}
	}
	if len(granted.Milestones) == 0 {
		return fault.Failed("milestones_missing", "a grant needs milestones").
			Then("pass --contract-file FILE, or --milestones for work that changes no code")
	}

	last := granted.Milestones[len(granted.Milestones)-1]
	stop := indexOfMilestone(granted.Milestones, cmp.Or(strings.TrimSpace(granted.StopAfter), last))
	if stop < 0 {
		return fault.Failed("stop_unlisted", "--stop-after %s is not among the milestones", granted.StopAfter).
			Then("use one of: %s", strings.Join(granted.Milestones, ", "))
	}
	granted.StopAfter = granted.Milestones[stop]
	return nil
}

func pinContracts(p *project.Project, granted *workflow.Granted) error {
	data, err := p.Read(granted.ContractSource)
	if err != nil {
		return fault.Failed("contract_missing", "the contract file %s cannot be read", granted.ContractSource).
			Then("check the path given to --contract-file")
	}
	contracts, err := workflow.ParseContracts(granted.ContractSource, data, granted.Actions, granted.Permissions)
	if err != nil {
		return err
	}
	var ids []string
	for _, contract := range contracts {
		granted.Contracts = append(granted.Contracts, workflow.PinnedContract{Contract: contract, Pinned: contract.Digest()})
		ids = append(ids, contract.ID)
	}
	if len(granted.Milestones) > 0 && !slices.EqualFunc(ids, granted.Milestones, strings.EqualFold) {
		return fault.Failed("milestones_differ", "--milestones differs from the contracts, which are %s", strings.Join(ids, ", ")).
			Then("leave --milestones out")
	}
	granted.Milestones = ids
	return nil
}

func indexOfMilestone(milestones []string, id string) int {
	return slices.IndexFunc(milestones, func(other string) bool { return strings.EqualFold(id, other) })
}

// Revoke ends a grant. Anyone may, since it only takes away.
func Revoke(ctx context.Context, p *project.Project, id, reason string) (*workflow.Grant, error) {
	// Without a grant, nothing is to be written, not even a lock.
	if _, err := checkout.Grant(p, id); err != nil {
		return nil, err
	}
	var grant *workflow.Grant
	err := p.Locked(ctx, func() (err error) {
		grant, err = checkout.Grant(p, id)
		if err != nil {
			return err
		}
		return grant.Revoke(secret.Excerpt(reason), p.Now())
	})
	return grant, err
}
