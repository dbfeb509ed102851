package govern

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/workflow"
)

// GrantRequest asks for a grant. Its contracts and consent are filled in by Authorize.
type GrantRequest struct {
	workflow.Granted
	ID   string
	Word Word
}

// Authorize records a grant and makes it this checkout's.
func (p *Project) Authorize(ctx context.Context, request GrantRequest) (grant *workflow.Grant, err error) {
	g, about := request.Granted, subject{act: "authorize unattended work"}
	if !request.Word.Given() { // before the other faults, which would not matter
		_, err := p.consent(request.Word, about)
		return nil, err
	}
	g.Goal = stored(cmp.Or(g.Goal, request.Word.Text))
	g.Scope = cmp.Or(stored(g.Scope), g.Goal)
	if !p.Settings.Policy.Workflow.AllowGoalAuthorization {
		return nil, fault.Failed("grants_disabled", "workflow.allow_goal_authorization is off").Then("ask the user for each workflow instead")
	}
	if err := p.settleMilestones(&g); err != nil {
		return nil, err
	}
	id := cmp.Or(request.ID, workflow.NewID(cmp.Or(g.Goal, "goal")))
	about.statement = g.Statement(id)
	g.Consent, err = p.consent(request.Word, about)
	if err = cmp.Or(err, sufficient(g.Consent, about, p.Settings.Policy.Consent.Minimum)); err != nil {
		return nil, err
	}
	err = p.locked(ctx, func() error {
		if grant, err = workflow.CreateGrant(p.Store, id, g, now()); err != nil {
			return err
		}
		return p.editCheckout(func(c *Checkout) { c.Grant = grant.ID })
	})
	return grant, err
}

func (p *Project) settleMilestones(g *workflow.Granted) error {
	listed := g.Milestones
	g.Milestones, g.Contracts = nil, []workflow.PinnedContract{}
	for _, id := range listed {
		if id = workflow.MilestoneID(id); !slices.ContainsFunc(g.Milestones, sameMilestone(id)) {
			g.Milestones = append(g.Milestones, id)
		}
	}
	if g.ContractSource != "" {
		data, err := p.Read(g.ContractSource)
		if err != nil {
			return fault.Failed("contract_missing", "the contract file %s cannot be read", g.ContractSource).Then("check the path given to --contract-file")
		}
		contracts, err := workflow.ParseContracts(g.ContractSource, data, g.Actions, g.Permissions)
		if err != nil {
			return err
		}
		var ids []string
		for _, contract := range contracts {
			g.Contracts, ids = append(g.Contracts, workflow.PinnedContract{Contract: contract, Pinned: contract.Digest()}), append(ids, contract.ID)
		}
		if len(listed) > 0 && !slices.EqualFunc(ids, g.Milestones, strings.EqualFold) {
			return fault.Failed("milestones_differ", "--milestones differs from the contracts, which are %s", strings.Join(ids, ", ")).Then("leave --milestones out")
		}
		g.Milestones = ids
	}
	if len(g.Milestones) == 0 {
		return fault.Failed("milestones_missing", "a grant needs milestones").Then("pass --contract-file FILE, or --milestones for work that changes no code")
	}
	stop := slices.IndexFunc(g.Milestones, sameMilestone(cmp.Or(strings.TrimSpace(g.StopAfter), g.Milestones[len(g.Milestones)-1])))
	if stop < 0 {
		return fault.Failed("stop_unlisted", "--stop-after %s is not among the milestones", g.StopAfter).Then("use one of: %s", strings.Join(g.Milestones, ", "))
	}
	g.StopAfter = g.Milestones[stop]
	return nil
}

func sameMilestone(id string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(id, other) }
}

// Grant returns the grant with an id; without one, the active workflow's, this checkout's, or else the newest.
func (p *Project) Grant(id string) (*workflow.Grant, error) {
	if id != "" {
		return workflow.OpenGrant(p.Store, id)
	}
	if grant, err := p.ownGrant(); grant != nil || err != nil {
		return grant, err
	}
	all, err := workflow.Grants(p.Store)
	if len(all) == 0 {
		return nil, cmp.Or[error](err, fault.Failed("no_grant", "missing active authorization").Then("zl workflow authorize --help"))
	}
	return all[len(all)-1], nil
}

// ownGrant returns the grant last given in this checkout, live or not, or nil.
func (p *Project) ownGrant() (*workflow.Grant, error) {
	c, err := p.checkout()
	if c.Grant == "" {
		return nil, err
	}
	grant, err := workflow.OpenGrant(p.Store, c.Grant)
	if fault.Is(err, "grant_missing") {
		return nil, nil
	}
	return grant, err
}

// binding returns the grant whose permissions apply: the one that the workflow names, or else a live one of this checkout.
func (p *Project) binding(named *workflow.Grant) (*workflow.Grant, error) {
	if named != nil {
		return named, nil
	}
	grant, err := p.ownGrant()
	if grant == nil || grant.Status(now()) != "active" {
		return nil, err
	}
	return grant, nil
}

// Children returns the workflows begun under a grant, oldest first.
func (p *Project) Children(grant *workflow.Grant) ([]*workflow.State, error) {
	found, err := workflow.Under(p.Store, grant.ID)
	var children []*workflow.State
	for _, w := range found {
		children = append(children, &w.State)
	}
	return children, err
}

// Revoke ends a grant. Anyone may: it only takes away.
func (p *Project) Revoke(ctx context.Context, id, reason string) (grant *workflow.Grant, err error) {
	if _, err := p.Grant(id); err != nil {
		return nil, err
	}
	err = p.locked(ctx, func() error {
		if grant, err = p.Grant(id); err != nil {
			return err
		}
		return grant.Revoke(stored(reason), now())
	})
	return grant, err
}

// Allow adds one permission for the active workflow or, between workflows, until the next one starts.
func (p *Project) Allow(ctx context.Context, id, permission string, word Word) (holder string, err error) {
	about := subject{act: "add a permission", literal: "zl allow " + permission}
	active, err := p.Active()
	if err != nil {
		return "", err
	}
	if active != nil || id != "" {
		_, err := p.record(ctx, id, func(j *Judgement) ([]workflow.Event, error) {
			consent, err := p.consentIn(j, word, about)
			holder = j.Workflow.ID
			return one(&workflow.Allowed{Permission: permission, Consent: consent}, err)
		})
		return holder, err
	}
	consent, err := p.consent(word, about)
	if err = cmp.Or(err, sufficient(consent, about, p.Settings.Policy.Consent.Minimum)); err != nil {
		return "", err
	}
	err = p.locked(ctx, func() error {
		standing, err := p.standing("")
		grant := cmp.Or(standing.grant, standing.lapsed)
		if err != nil || grant == nil {
			return cmp.Or[error](err, fault.Failed("nothing_to_allow", "no workflow or grant withholds the %s permission", permission).Then("go ahead"))
		}
		allowed := workflow.Allowed{Permission: permission, Consent: consent}
		if holder = grant.ID; standing.last != nil {
			allowed.Workflow = standing.last.ID
		}
		return grant.Allow(allowed, now())
	})
	return holder, err
}

// AwaitingReview returns the completed workflow that a waiver of gate is meant for, or "" for the usual one.
func (p *Project) AwaitingReview(ctx context.Context, gate string) string {
	if j, err := p.Judge(ctx, ""); err == nil && gate == "tests" && len(j.Facts.AwaitingReview) > 0 {
		return j.Facts.AwaitingReview[0]
	}
	return ""
}
