package lifecycle

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Acceptance is the user's yes to a result.
type Acceptance struct {
	Claim consent.Claim
	// Shown is the verdict that the user answered, if zl asked.
	Shown *judge.Judgement
}

// Accept records the user's yes to the present result.
func Accept(ctx context.Context, p *project.Project, options judge.Options, acceptance Acceptance) (*judge.Judgement, error) {
	return record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		w := j.Workflow
		if w.Ended() {
			return nil, w.ErrEnded()
		}
		accepted := &workflow.Accepted{Change: j.Facts.ChangeDigest, Authored: map[string]string{}}
		for gate, mark := range w.Marks {
			accepted.Authored[gate] = mark.Digest
		}
		about := consent.Subject{Act: consent.Accept, Message: "zl accept", Result: j.ResultDigest(), Statement: accepted.Statement(w.ID)}
		given, err := consent.Require(p, acceptance.Claim, about, j.Facts.Policy.Consent.Minimum)
		if err != nil {
			return nil, err
		}
		if err := sameAsShown(j, acceptance.Shown); err != nil {
			return nil, err
		}
		accepted.Consent = given
		return []workflow.Event{accepted}, nil
	})
}

// sameAsShown guards against an edit between what the user was shown and their answer.
func sameAsShown(j, shown *judge.Judgement) error {
	if shown != nil && shown.Facts.ChangeDigest != j.Facts.ChangeDigest {
		return fault.Failed("changed_meanwhile", "the change is no longer the one that was shown").Then("run the command again").Retry()
	}
	return nil
}
