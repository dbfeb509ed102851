package audit

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/project"
)

// GoldensVerdict is how the search answered the stored questions.
type GoldensVerdict struct {
	Cases []golden.Result `json:"cases"`
	// First is the share that the first hit answered, and Found the share that any hit answered.
	First     float64         `json:"hitAt1"`
	Found     float64         `json:"hitRate"`
	Citations Standings       `json:"citations,omitempty"`
	Missed    []golden.Result `json:"-"`
}

// Goldens asks the stored questions.
func Goldens(ctx context.Context, p *project.Project) (GoldensVerdict, error) {
	results, err := docs.RunGoldens(ctx, p)
	if err != nil {
		return GoldensVerdict{}, err
	}
	verdict := GoldensVerdict{Cases: append([]golden.Result{}, results...)}
	first := 0
	for _, result := range results {
		switch result.Rank {
		case 0:
			verdict.Missed = append(verdict.Missed, result)
		case 1:
			first++
		}
	}
	asked := float64(max(len(results), 1))
	verdict.First = float64(first) / asked
	verdict.Found = float64(len(results)-len(verdict.Missed)) / asked
	return verdict, nil
}

// GoldensAndCitations is Goldens with the citations audited too.
func GoldensAndCitations(ctx context.Context, p *project.Project) (GoldensVerdict, error) {
	verdict, err := Goldens(ctx, p)
	if err != nil {
		return GoldensVerdict{}, err
	}
	verdict.Citations, err = ActiveCitations(ctx, p)
	return verdict, err
}

// Failure is nil if there are questions and all were answered. It does not cover the citations.
func (v GoldensVerdict) Failure() *fault.Error {
	switch {
	case len(v.Cases) == 0:
		return fault.Failed("no_goldens", "no question is stored").Then(`zl rag golden-add "QUESTION" --expect VALUE`)
	case len(v.Missed) > 0:
		return fault.Failed("golden_failed", "%s: %s", v.Missed[0].ID, v.Missed[0].Problem).
			Then("correct the document, or add the golden again")
	}
	return nil
}
