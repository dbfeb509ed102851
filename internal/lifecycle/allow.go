package lifecycle

import (
	"cmp"
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Allow adds one permission for the active workflow or, between workflows, until the next one starts.
// It returns the id of the workflow or grant that now holds it.
func Allow(ctx context.Context, p *project.Project, options judge.Options, permission string, claim consent.Claim) (string, error) {
	about := consent.Subject{Act: consent.AddPermission, Message: "zl allow " + permission}
	active, err := checkout.Active(p)
	if err != nil {
		return "", err
	}
	if active == nil && options.ID == "" {
		given, err := consent.Require(p, claim, about, p.Settings.Policy.Consent.Minimum)
		if err != nil {
			return "", err
		}
		return allowBetweenWorkflows(ctx, p, workflow.Allowed{Permission: permission, Consent: given})
	}

	j, err := record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		given, err := consent.Require(p, claim, about, j.Facts.Policy.Consent.Minimum)
		if err != nil {
			return nil, err
		}
		return []workflow.Event{&workflow.Allowed{Permission: permission, Consent: given}}, nil
	})
	if err != nil {
		return "", err
	}
	return j.Workflow.ID, nil
}

func allowBetweenWorkflows(ctx context.Context, p *project.Project, allowed workflow.Allowed) (grantID string, err error) {
	err = p.Locked(ctx, func() error {
		limits, err := consent.ReadLimits(p, "")
		if err != nil {
			return err
		}
		grant := cmp.Or(limits.Grant, limits.Lapsed)
		if grant == nil {
			return fault.Failed("nothing_to_allow", "no workflow or grant withholds the %s permission", allowed.Permission).Then("go ahead")
		}
		if limits.Workflow != nil {
			allowed.Workflow = limits.Workflow.ID
		}
		grantID = grant.ID
		return grant.Allow(allowed, p.Now())
	})
	return grantID, err
}
