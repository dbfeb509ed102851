package lifecycle

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Amendment widens a workflow.
type Amendment struct {
	Intent string
	Allow  []string
	Claim  consent.Claim
}

// Amend widens a workflow with the user's consent, and keeps its base.
func Amend(ctx context.Context, p *project.Project, options judge.Options, amendment Amendment) (*judge.Judgement, error) {
	if err := validPatterns(amendment.Allow); err != nil {
		return nil, err
	}
	return record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		w := j.Workflow
		// Changed code would otherwise slip out from under the checks.
		narrows := amendment.Intent != "" && w.Effect() == workflow.ChangesCode && w.Spec().EffectOf(amendment.Intent) != workflow.ChangesCode
		if narrows {
			return nil, fault.Failed("cannot_narrow", "amend only widens a workflow, and %s is narrower than %s", amendment.Intent, w.Intent).
				Then("zl workflow abandon")
		}
		given, err := consent.Weigh(p, amendment.Claim, consent.Subject{Act: consent.Widen})
		if err != nil {
			return nil, err
		}
		return []workflow.Event{&workflow.Amended{Intent: amendment.Intent, Allow: amendment.Allow, Consent: given}}, nil
	})
}

// Block records an honest stop.
func Block(ctx context.Context, p *project.Project, options judge.Options, reason string) (*judge.Judgement, error) {
	return record.Do(ctx, p, options, record.Events(&workflow.Blocked{Reason: secret.Excerpt(reason)}))
}

// Abandon ends a workflow unfinished, with the user's consent.
func Abandon(ctx context.Context, p *project.Project, options judge.Options, reason string, claim consent.Claim) (*judge.Judgement, error) {
	return record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		given, err := consent.Weigh(p, claim, consent.Subject{Act: consent.Abandon})
		if err != nil {
			return nil, err
		}
		abandoned := &workflow.Abandoned{Reason: secret.Excerpt(reason), PolicyDrifted: len(j.Facts.Drift) > 0, Consent: given}
		return []workflow.Event{abandoned}, nil
	})
}

// Switch makes an unfinished workflow the active one.
func Switch(ctx context.Context, p *project.Project, id string) error {
	return p.Locked(ctx, func() error {
		w, err := checkout.Select(p, id)
		if err != nil {
			return err
		}
		if w.Ended() {
			return fault.Failed("workflow_ended", "workflow %s is %s", id, w.Status).Then("zl workflow list")
		}
		return checkout.Activate(ctx, p, w)
	})
}
