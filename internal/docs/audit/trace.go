package audit

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/trace"
)

// SavedMatrix is the matrix of requirements, and the files that hold it.
type SavedMatrix struct {
	Matrix matrix.Matrix
	Files  []string
}

// BuildMatrix builds the matrix and saves it. confirmed names the changed requirements whose tests still fit.
func BuildMatrix(ctx context.Context, p *project.Project, confirmed []string) (SavedMatrix, error) {
	built, err := check.Trace(ctx, p, confirmed)
	if err != nil {
		return SavedMatrix{}, err
	}
	files, err := matrix.Save(p, built)
	return SavedMatrix{Matrix: built, Files: files}, err
}

// TraceVerdict is what keeps the requirements from being traced.
type TraceVerdict struct {
	SavedMatrix
	Gaps []string
}

// Trace builds and saves the matrix, and lists what is uncovered, unverified, suspect or orphaned.
func Trace(ctx context.Context, p *project.Project) (TraceVerdict, error) {
	saved, err := BuildMatrix(ctx, p, nil)
	if err != nil {
		return TraceVerdict{}, err
	}
	gaps := saved.Matrix.Gaps(trace.Suspect, trace.Uncovered, trace.Unverified)
	if len(saved.Matrix.Rows) == 0 {
		gaps = slices.Insert(gaps, 0, "the documents define no requirement")
	}
	return TraceVerdict{SavedMatrix: saved, Gaps: gaps}, nil
}

// Failure is nil if there is no gap.
func (v TraceVerdict) Failure() *fault.Error {
	if len(v.Gaps) == 0 {
		return nil
	}
	failure := fault.Failed("untraced", "%s", v.Gaps[0])
	switch {
	case len(v.Matrix.Rows) == 0:
		return failure.Then("give requirements ids such as REQ-1, or set trace.id_pattern")
	case v.Matrix.Summary[trace.Suspect] > 0:
		return failure.Then("bring a suspect's tests up to date, or if they still fit: zl trace build --confirm ID")
	}
	return failure.Then("name each requirement in its test, then: zl check")
}
