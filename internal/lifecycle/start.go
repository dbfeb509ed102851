// Package lifecycle takes a workflow from its start to its end: start, amend, mark, accept, waive,
// complete and abandon, and the grants under which it may run unattended.
package lifecycle

import (
	"cmp"
	"context"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Request asks for a workflow.
type Request struct {
	briefing.Request
	Intent       string
	ID           string
	Base         string
	Allow        []string
	Requirements []string
	// Writebacks holds project paths.
	Writebacks []string

	Grant, Milestone, ContractDigest string

	Claim            consent.Claim
	AcceptCompletion bool
	Fresh            bool
	// Asked, if set, is the user's request as another checkout has weighed it, and takes the place of Claim.
	Asked *workflow.Consent
	// Surveyed says that the caller has made sure of the project's checks.
	Surveyed bool
	// Strict applies to the verdict that Start returns.
	Strict bool
}

// Started is a new workflow's verdict, with what was written for it.
type Started struct {
	*judge.Judgement
	briefing.Written
}

// Start begins a workflow and makes it the active one.
func Start(ctx context.Context, p *project.Project, request Request) (*Started, error) {
	if err := consent.RefuseDriven(p, "start another workflow"); err != nil {
		return nil, err
	}
	start, err := firstEvent(p, request)
	if err != nil {
		return nil, err
	}
	if err := addConsent(p, start, request); err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	var j *judge.Judgement
	err = p.Locked(ctx, func() (err error) {
		j, err = create(ctx, p, start, request, worktree)
		return err
	})
	if err != nil {
		return nil, err
	}

	if err := consent.JoinCaller(ctx, p, start.Authorization, j.Workflow.ID, start.Grant); err != nil {
		return nil, err
	}
	templates, err := writeTemplates(p, j.Workflow)
	if err != nil {
		return nil, err
	}
	written, err := briefing.WriteForWorkflow(ctx, p, j, request.Request)
	if err != nil {
		return nil, err
	}
	written.Files = append(templates, written.Files...)
	return &Started{Judgement: j, Written: written}, nil
}

// firstEvent checks a request, and turns it into the part of the first event that does not depend on the tree.
func firstEvent(p *project.Project, request Request) (*workflow.Started, error) {
	if err := validPatterns(request.Allow); err != nil {
		return nil, err
	}
	if err := validTargets(p, request.Writebacks); err != nil {
		return nil, err
	}
	if request.ID != "" {
		if err := workflow.CheckID(request.ID); err != nil {
			return nil, err
		}
	}
	return &workflow.Started{
		Kind:           request.Kind.Name,
		Request:        secret.Excerpt(request.Text),
		Intent:         cmp.Or(request.Intent, request.Kind.DefaultIntent()),
		Branch:         p.Repo.Branch,
		Allow:          request.Allow,
		Requirements:   secret.Excerpts(request.Requirements),
		Writebacks:     request.Writebacks,
		Grant:          request.Grant,
		Milestone:      workflow.MilestoneID(request.Milestone),
		ContractDigest: request.ContractDigest,
		Surveyed:       request.Surveyed || p.Surveyed(),
	}, nil
}

func validPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if !glob.Valid(pattern) {
			return fault.Usage("--allow %q is not a valid pattern inside the project", pattern)
		}
	}
	return nil
}

// addConsent records in the first event what the user has agreed to.
func addConsent(p *project.Project, start *workflow.Started, request Request) error {
	var given workflow.Consent
	var err error
	switch {
	case request.Asked != nil:
		given = *request.Asked
	case request.Fresh:
		given, err = consent.Require(p, request.Claim, consent.Subject{Act: consent.StartAfresh}, p.Settings.Policy.Consent.Minimum)
	case request.AcceptCompletion:
		given, err = consent.Weigh(p, request.Claim, consent.Subject{Act: consent.AcceptInAdvance})
	case request.Claim.Given():
		given, err = consent.Weigh(p, request.Claim, consent.Subject{Act: consent.AskForWork})
	default:
		return nil
	}
	if fault.Is(err, "not_quoted") && !request.Fresh {
		p.Notify(err.Error())
		return nil // the authorization gate holds the work until the user has spoken
	}
	if err != nil {
		return err
	}

	start.Authorization = &given
	if request.Fresh {
		start.Fresh = &given
	}
	// To ask for a milestone to be closed is to accept that it will be.
	if request.AcceptCompletion || start.Kind == "complete-milestone" {
		start.AcceptedInAdvance = &given
	}
	return nil
}

// create stores the workflow. The caller holds the write lock.
func create(
	ctx context.Context, p *project.Project, start *workflow.Started, request Request, worktree git.Worktree,
) (*judge.Judgement, error) {
	if err := addBase(ctx, p, start, request.Base, worktree); err != nil {
		return nil, err
	}
	if err := joinGrant(p, start); err != nil {
		return nil, err
	}
	id := cmp.Or(request.ID, workflow.NewID(start.Kind+" "+start.Request))
	w, err := workflow.Create(p.Store, id, start, p.Now())
	if err != nil {
		return nil, err
	}
	j, err := judge.Workflow(ctx, p, w, worktree, judge.Options{Strict: request.Strict})
	if err != nil {
		return nil, err
	}
	if err := record.Save(p, j.Gathered); err != nil {
		return nil, err
	}
	if err := checkout.Activate(ctx, p, w); err != nil {
		return nil, err
	}
	return j, checkout.ParkStrays(ctx, p, start.Inherits)
}

// joinGrant fills in what a workflow inherits from the grant that it names.
func joinGrant(p *project.Project, start *workflow.Started) error {
	if start.Grant == "" {
		start.Milestone = cmp.Or(start.Milestone, workflow.MilestoneIn(start.Request))
		return nil
	}
	now := p.Now()
	grant, earlier, err := checkout.GrantOf(p, &workflow.State{Started: *start, CreatedAt: now})
	if err != nil {
		return err
	}
	if grant == nil {
		return nil // the authorization gate says that there is no such grant
	}
	start.Milestone = cmp.Or(start.Milestone, grant.MilestoneFor(start.Request), workflow.MilestoneIn(start.Request))
	if contract := grant.Contract(start.Milestone); contract != nil {
		start.Milestone = contract.ID
		start.ContractDigest = cmp.Or(strings.TrimSpace(start.ContractDigest), contract.Digest())
	}
	start.Covered = grant.Refusal(&workflow.State{Started: *start, CreatedAt: now}, earlier, now) == ""
	return nil
}

// writeTemplates gives the files that the workflow may need a place to start from.
func writeTemplates(p *project.Project, w *workflow.Workflow) ([]string, error) {
	var needed []string
	if w.Spec().Plan {
		needed = append(needed, "plan")
	}
	if w.Spec().Verification && w.Effect() != workflow.ChangesCode {
		needed = append(needed, "verification")
	}
	var written []string
	for _, gate := range needed {
		if err := p.Store.Write(w.AuthoredFile(gate), []byte(w.Template(gate))); err != nil {
			return nil, err
		}
		written = append(written, w.AuthoredFile(gate))
	}
	return written, nil
}
