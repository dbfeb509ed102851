// Package refresh keeps the documents' index and the code map up to date: it says what is stale, builds either,
// and runs the outside providers that may stand in for zl's own.
package refresh

import (
	"context"
	"fmt"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/docs/rag"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/planning"
)

const reportDir = planning.Dir + "/refresh/"

// Domains judges the documents' index and the code map, and starts no provider.
func Domains(ctx context.Context, p *project.Project) ([]provider.Freshness, error) {
	documents, err := rag.DocumentFreshness(ctx, p)
	if err != nil {
		return nil, err
	}
	codeMap, err := codemap.GraphFreshness(ctx, p)
	if err != nil {
		return nil, err
	}
	return []provider.Freshness{documents, codeMap}, nil
}

// Assessment says whether the documents' index and the code map match their sources.
type Assessment struct {
	// Status is PASS, WARN or FAIL.
	Status  string               `json:"status"`
	Profile string               `json:"profile"`
	Domains []provider.Freshness `json:"domains"`

	// Strict says that the flag or the settings turn warnings into blocks.
	Strict bool   `json:"-"`
	Report string `json:"-"`
}

const statusPass = "PASS"

// Preflight assesses both, and writes a report.
func Preflight(ctx context.Context, p *project.Project, strict bool) (Assessment, error) {
	assessment, err := assess(ctx, p, strict)
	if err != nil {
		return Assessment{}, err
	}
	var lines []string
	for _, f := range assessment.Domains {
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Kind, f.Status, f.Detail))
	}
	return assessment.write(p, "PREFLIGHT", "Preflight", lines)
}

// Plan is Preflight with a report of what a refresh would do.
func Plan(ctx context.Context, p *project.Project) (Assessment, error) {
	assessment, err := assess(ctx, p, false)
	if err != nil {
		return Assessment{}, err
	}
	return assessment.write(p, "REFRESH_PLAN", "Refresh plan", assessment.PlanLines())
}

func assess(ctx context.Context, p *project.Project, strict bool) (Assessment, error) {
	domains, err := Domains(ctx, p)
	if err != nil {
		return Assessment{}, err
	}
	assessment := Assessment{
		Status:  statusPass,
		Profile: p.Settings.Policy.Profile(),
		Domains: domains,
		Strict:  strict || p.Settings.Policy.Strict,
	}
	for _, f := range domains {
		if !f.OK() && assessment.Status != string(provider.Fail) {
			assessment.Status = string(provider.Severity(f, assessment.Strict))
		}
	}
	return assessment, nil
}

func (a Assessment) write(p *project.Project, name, title string, lines []string) (Assessment, error) {
	a.Report = reportDir + name + ".md"
	if err := report.Write(p, report.Report{File: a.Report, Title: title, Status: a.Status, Details: lines}); err != nil {
		return Assessment{}, err
	}
	return a, report.WriteJSON(p, reportDir+name+".json", a)
}

// Failure is nil unless something is stale and warnings block.
func (a Assessment) Failure() *fault.Error {
	if a.Status == statusPass || !a.Strict {
		return nil
	}
	return fault.Failed("not_fresh", "an index is not current").Then("zl refresh plan")
}

// PlanLines says of each domain what a refresh would do, and by which command.
func (a Assessment) PlanLines() []string {
	var lines []string
	for _, f := range a.Domains {
		command := f.Command()
		if f.OK() {
			command = Skip
		}
		lines = append(lines, fmt.Sprintf("%s %s %s %s", f.Kind, Action(f), f.Status, command))
	}
	return lines
}

// Skip is what a refresh does with what is fresh.
const Skip = "skip"

// Action is what a refresh would do with a domain.
func Action(f provider.Freshness) string {
	if f.OK() {
		return Skip
	}
	return "refresh"
}
