package lifecycle

import (
	"cmp"
	"context"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// DecisionUpdate holds the parts of the decision record to replace. A nil part stays as it is.
type DecisionUpdate struct {
	Confirmed                []string `json:"confirmed"`
	Assumptions              []string `json:"assumptions"`
	Contradictions           []string `json:"contradictions"`
	OpenQuestions            []string `json:"openQuestions"`
	MaterialDecisionRequired *bool    `json:"materialDecisionRequired"`
}

// Empty reports whether the update names no part.
func (u DecisionUpdate) Empty() bool {
	return u.Confirmed == nil && u.Assumptions == nil && u.Contradictions == nil && u.OpenQuestions == nil && u.MaterialDecisionRequired == nil
}

// Decide updates the decision record.
func Decide(ctx context.Context, p *project.Project, options judge.Options, update DecisionUpdate) (*judge.Judgement, error) {
	return record.Do(ctx, p, options, func(j *judge.Judgement) ([]workflow.Event, error) {
		old := cmp.Or(j.Workflow.Decisions, &workflow.Decided{})
		decided := &workflow.Decided{
			Confirmed:                givenOrKept(update.Confirmed, old.Confirmed),
			Assumptions:              givenOrKept(update.Assumptions, old.Assumptions),
			Contradictions:           givenOrKept(update.Contradictions, old.Contradictions),
			OpenQuestions:            givenOrKept(update.OpenQuestions, old.OpenQuestions),
			MaterialDecisionRequired: old.MaterialDecisionRequired,
		}
		if update.MaterialDecisionRequired != nil {
			decided.MaterialDecisionRequired = *update.MaterialDecisionRequired
		}
		return []workflow.Event{decided}, nil
	})
}

func givenOrKept(given, kept []string) []string {
	if given == nil {
		return secret.Excerpts(kept)
	}
	return secret.Excerpts(given)
}
