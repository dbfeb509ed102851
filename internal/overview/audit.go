package overview

import (
	"context"
	"fmt"

	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
)

// Audited is a workflow's verdict, and the report that holds it.
type Audited struct {
	*judge.Judgement
	ReportFile string
}

// Audit judges a workflow, and writes its gates with the next step for each to a report.
func Audit(ctx context.Context, p *project.Project, opts judge.Options) (Audited, error) {
	j, err := judge.Judge(ctx, p, opts)
	if err != nil {
		return Audited{}, err
	}
	var lines []string
	for _, gate := range j.Verdict {
		lines = append(lines, fmt.Sprintf("%s %s %s", gate.State, gate.ID, gate.Detail))
		if gate.Next != "" {
			lines = append(lines, fmt.Sprintf("next %s: %s", gate.ID, gate.Next))
		}
	}
	audited := Audited{Judgement: j, ReportFile: j.Workflow.Dir() + "/WORKFLOW_AUDIT.md"}
	return audited, report.Write(p, report.Report{
		File:    audited.ReportFile,
		Title:   "Workflow audit",
		Status:  report.PassOrFail(j.Verdict.Eligible()),
		Details: lines,
	})
}
