package lifecycle

import (
	"context"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Waiver is the user's leave to go on despite a gate's findings.
type Waiver struct {
	Gate, Reason string
	Claim        consent.Claim
	// Shown and Keys narrow it to findings that the user picked. Otherwise it covers all that are open.
	Shown *judge.Judgement
	Keys  []string
}

// Waive records a waiver.
func Waive(ctx context.Context, p *project.Project, options judge.Options, waiver Waiver) (*judge.Judgement, error) {
	return record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		findings := j.Verdict.Gate(waiver.Gate).Open()
		if waiver.Keys != nil {
			findings = slices.DeleteFunc(findings, func(f gates.Finding) bool { return !slices.Contains(waiver.Keys, f.Key) })
		}
		if err := sameAsShown(j, waiver.Shown); err != nil {
			return nil, err
		}
		var keys []string
		for _, finding := range findings {
			keys = append(keys, finding.Key)
		}
		if len(keys) == 0 {
			const problem = "the %s gate has no open finding, and a waiver covers only findings that exist"
			return nil, fault.Failed("nothing_to_waive", problem, waiver.Gate).Then("zl workflow status")
		}
		waived := &workflow.Waived{
			Gate:     waiver.Gate,
			Reason:   secret.Excerpt(waiver.Reason),
			Change:   j.Facts.ChangeDigest,
			Findings: keys,
			Edits:    gates.TestEdits(findings),
		}
		about := consent.Subject{Act: consent.Waive, Message: "zl waive " + waiver.Gate + " REASON", Statement: waived.Statement(j.Workflow.ID)}
		given, err := consent.Require(p, waiver.Claim, about, j.Facts.Policy.Consent.Minimum)
		if err != nil {
			return nil, err
		}
		waived.Consent = given
		return []workflow.Event{waived}, nil
	})
}

// AwaitingReview returns the completed workflow that a waiver of gate is meant for, or "" for the usual one.
func AwaitingReview(ctx context.Context, p *project.Project, gate string) (string, error) {
	if gate != "tests" {
		return "", nil
	}
	gathered, err := judge.Gather(ctx, p, judge.Options{})
	if err != nil {
		return "", err
	}
	if len(gathered.Facts.AwaitingReview) == 0 {
		return "", nil
	}
	return gathered.Facts.AwaitingReview[0], nil
}
