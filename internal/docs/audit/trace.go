package audit

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/trace"
)

const noRequirements = "the documents define no requirement"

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

// QueryMatrix returns the requirements that match. Archived ones are added on request, or if no other matches.
func QueryMatrix(ctx context.Context, p *project.Project, query string, withArchived bool) ([]matrix.Row, error) {
	built, err := check.Trace(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	rows := built.Matching(query)
	if !withArchived && (len(rows) > 0 || query == "") {
		return rows, nil
	}
	archived, err := matrix.Archived(p)
	return append(rows, archived.Matching(query)...), err
}

// TraceOptions says which gaps an audit holds against the project.
type TraceOptions struct {
	// Base leaves out what was the same where the branch left this revision.
	Base string
	// All ignores the baseline.
	All bool
}

// TraceVerdict is what keeps the requirements from being traced.
type TraceVerdict struct {
	SavedMatrix
	Gaps []matrix.Gap
	// Excused counts the gaps that the baseline or the base had, and Closed those of the baseline that are gone.
	Excused, Closed int
	HasBaseline     bool
}

func allGaps(m matrix.Matrix) []matrix.Gap {
	return m.Gaps(trace.Suspect, trace.Uncovered, trace.Unverified)
}

// Trace builds and saves the matrix, and lists its gaps.
func Trace(ctx context.Context, p *project.Project, opts TraceOptions) (TraceVerdict, error) {
	saved, err := BuildMatrix(ctx, p, nil)
	if err != nil {
		return TraceVerdict{}, err
	}
	all := allGaps(saved.Matrix)
	verdict := TraceVerdict{SavedMatrix: saved, Gaps: slices.Clone(all)}
	if !opts.All {
		baseline, found, err := matrix.ReadBaseline(p)
		if err != nil {
			return TraceVerdict{}, err
		}
		verdict.HasBaseline = found
		verdict.Gaps = slices.DeleteFunc(verdict.Gaps, baseline.Accepts)
		verdict.Closed = len(slices.DeleteFunc(baseline.Gaps, matrix.Baseline{Gaps: all}.Accepts))
	}
	if opts.Base != "" {
		isOld, err := oldGaps(ctx, p, opts.Base)
		if err != nil {
			return TraceVerdict{}, err
		}
		verdict.Gaps = slices.DeleteFunc(verdict.Gaps, isOld)
	}
	verdict.Excused = len(all) - len(verdict.Gaps)
	return verdict, nil
}

// oldGaps returns a test for the gaps in what the branch has not touched.
func oldGaps(ctx context.Context, p *project.Project, base string) (func(matrix.Gap) bool, error) {
	_, fork, err := change.Fork(ctx, p, base)
	if err != nil {
		return nil, err
	}
	before, err := matrix.RequirementsAt(ctx, p, fork)
	if err != nil {
		return nil, err
	}
	filesBefore, err := p.TreeAt(ctx, fork)
	if err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return func(gap matrix.Gap) bool {
		definitions := slices.DeleteFunc(slices.Clone(before), func(r trace.Requirement) bool { return r.ID != gap.ID })
		if gap.Path != "" { // a link is new if its file changed, or if the branch took its requirement away
			return len(definitions) == 0 && filesBefore.Get(gap.Path) == worktree.Files.Get(gap.Path)
		}
		hadText := slices.ContainsFunc(definitions, func(r trace.Requirement) bool { return r.Digest == gap.Digest })
		return hadText && len(definitions) >= len(gap.Places)
	}, nil
}

// TightenBaseline writes the first baseline, or takes the closed gaps out of it. Only reset lets a new gap in.
func TightenBaseline(ctx context.Context, p *project.Project, reset bool) (matrix.Baseline, error) {
	built, err := check.Trace(ctx, p, nil)
	if err != nil {
		return matrix.Baseline{}, err
	}
	gaps := allGaps(built)
	if !reset {
		last, found, err := matrix.ReadBaseline(p)
		if err != nil {
			return matrix.Baseline{}, err
		}
		gaps = slices.DeleteFunc(gaps, func(gap matrix.Gap) bool { return found && !last.Accepts(gap) })
	}
	return matrix.SaveBaseline(p, gaps)
}

// Lines describes each gap.
func (v TraceVerdict) Lines() []string {
	var lines []string
	if len(v.Matrix.Rows) == 0 {
		lines = append(lines, noRequirements)
	}
	for _, gap := range v.Gaps {
		lines = append(lines, gap.String())
	}
	return lines
}

// Failure is nil if there is no gap.
func (v TraceVerdict) Failure() *fault.Error {
	lines := v.Lines()
	if len(lines) == 0 {
		return nil
	}
	has := func(kind string) bool {
		return slices.ContainsFunc(v.Gaps, func(gap matrix.Gap) bool { return gap.Kind == kind })
	}
	failure := fault.Failed("untraced", "%s", lines[0])
	switch {
	case len(v.Matrix.Rows) == 0:
		return failure.Then("give requirements ids such as REQ-1, or set trace.id_pattern")
	case has(trace.Suspect):
		return failure.Then("bring a suspect's tests up to date, or if they still fit: zl trace build --confirm ID")
	case has(matrix.Duplicate):
		return failure.Then("give each requirement an id of its own")
	case has(trace.Ambiguous):
		return failure.Then("name the feature with the id, as in 001-refunds/FR-001")
	}
	return failure.Then("name each requirement in its test, then: zl check")
}
