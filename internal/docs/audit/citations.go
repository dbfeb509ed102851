package audit

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// Standings says what has become of some citations.
type Standings []trace.Standing

// ActiveCitations judges the citations of the last zl docs citations, and those of the active workflow.
func ActiveCitations(ctx context.Context, p *project.Project) (Standings, error) {
	active, err := checkout.Active(p)
	if err != nil {
		return nil, err
	}
	return citationsWith(ctx, p, active)
}

func citationsWith(ctx context.Context, p *project.Project, w *workflow.Workflow) (Standings, error) {
	if w == nil {
		return docs.AuditCitations(ctx, p, nil)
	}
	return docs.AuditCitations(ctx, p, w.Citations())
}

// Hold reports whether no citation is stale.
func (s Standings) Hold() bool { return s.Failure() == nil }

// Failure names the last stale citation. It is nil if there is none.
func (s Standings) Failure() *fault.Error {
	for _, standing := range slices.Backward(s) {
		if standing.Problem != "" {
			return fault.Failed("stale_citation", "%s: %s", standing.Reference, standing.Problem).
				Then("check that the work still holds, and cite the text again")
		}
	}
	return nil
}

// Lines describes the citations that have moved or changed.
func (s Standings) Lines() []string {
	var lines []string
	for _, standing := range s {
		hasMoved := standing.Line > 0 && standing.Now.Line != standing.Line
		switch {
		case standing.Problem != "":
			lines = append(lines, "FAIL "+standing.String()+" "+standing.Problem)
			if standing.Before != "" || standing.After != "" {
				lines = append(lines, "before: "+standing.Before, "after: "+standing.After)
			}
		case hasMoved:
			lines = append(lines, "PASS "+standing.String()+" moved to "+standing.Now.String())
		}
	}
	return lines
}

// CitationsVerdict is the outcome of a citation audit.
type CitationsVerdict struct {
	Citations Standings `json:"citations"`
	Report    string    `json:"-"`
}

// Citations is ActiveCitations with a report. Without an active workflow it takes the latest.
func Citations(ctx context.Context, p *project.Project) (CitationsVerdict, error) {
	w, err := checkout.Select(p, "")
	if err != nil && !fault.Is(err, "no_workflow") {
		return CitationsVerdict{}, err
	}
	standings, err := citationsWith(ctx, p, w)
	if err != nil {
		return CitationsVerdict{}, err
	}
	verdict := CitationsVerdict{Citations: standings, Report: knowledgeDir + "CITATION_AUDIT.md"}
	return verdict, report.Write(p, report.Report{
		File:    verdict.Report,
		Title:   "Citation audit",
		Status:  report.PassOrFail(verdict.Failure() == nil),
		Details: standings.Lines(),
	})
}

// Failure is nil if something is cited and all of it holds.
func (v CitationsVerdict) Failure() *fault.Error {
	if len(v.Citations) == 0 {
		return fault.Failed("no_citations", "nothing is cited").Then(`zl docs citations "QUESTION"`)
	}
	return v.Citations.Failure()
}

// Cite finds the passages that fit a question and pins them, unless there are none.
func Cite(ctx context.Context, p *project.Project, question string, limit int) ([]search.Match, error) {
	matches, err := docs.Search(ctx, p, question, limit)
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	if err := docs.SaveCitations(p, matches); err != nil {
		return nil, err
	}
	return matches, nil
}
