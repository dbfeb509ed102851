package lifecycle

import (
	"context"
	"maps"

	"github.com/zl/zl/gates"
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
	// ChangedTests says that the yes is to every changed expectation too, whether or not zl has listed it for the user.
	ChangedTests bool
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
		about := consent.Subject{Act: consent.Accept, Message: "zl accept", Result: j.ResultDigest()}
		if acceptance.ChangedTests {
			about.Message += " --changed-tests"
		}
		changedTests, err := changedTestsAgreedTo(p, j, acceptance, about)
		if err != nil {
			return nil, err
		}
		accepted.ChangedTests = changedTests
		about.Statement = accepted.Statement(w.ID)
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

// changedTestsAgreedTo returns the changed expectations that an acceptance covers: all if it says so, and otherwise
// those that zl itself had listed for the user.
func changedTestsAgreedTo(
	p *project.Project, j *judge.Judgement, acceptance Acceptance, about consent.Subject,
) (workflow.TestEdits, error) {
	edits := gates.TestEdits(j.Verdict.ChangedExpectations())
	if acceptance.ChangedTests || len(edits) == 0 {
		return edits, nil
	}
	shown, err := consent.ShownBefore(p, acceptance.Claim, about)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(edits, func(key, edit string) bool { return shown[key] != edit })
	return edits, nil
}

// sameAsShown guards against an edit between what the user was shown and their answer.
func sameAsShown(j, shown *judge.Judgement) error {
	if shown != nil && shown.Facts.ChangeDigest != j.Facts.ChangeDigest {
		return fault.Failed("changed_meanwhile", "the change is no longer the one that was shown").Then("run the command again").Retry()
	}
	return nil
}
