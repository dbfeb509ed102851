package judge

import (
	"github.com/zl/zl/gates"
	"github.com/zl/zl/workflow"
)

// Report is a verdict as programs read it, from --json and from MCP.
type Report struct {
	// Workflow is null for a bare change. For a range it is the last of them.
	Workflow *Summary      `json:"workflow"`
	Eligible bool          `json:"eligible"`
	Gates    gates.Verdict `json:"gates"`
	Runs     []RunSummary  `json:"runs,omitzero"`
	// Remember holds commands that would keep a just completed workflow's decisions and diagnosis as memories.
	Remember []string `json:"remember,omitzero"`
	// Base and Workflows describe a range.
	Base      string    `json:"base,omitempty"`
	Workflows []Summary `json:"workflows,omitzero"`
}

// Summary names a workflow.
type Summary struct {
	ID      string          `json:"id"`
	Kind    string          `json:"kind"`
	Status  workflow.Status `json:"status"`
	Intent  string          `json:"intent"`
	Request string          `json:"request"`
}

// RunSummary is one run of a Report.
type RunSummary struct {
	Check    string `json:"check"`
	Command  string `json:"command"`
	OK       bool   `json:"ok"`
	ExitCode int    `json:"exitCode"`
	Passed   int    `json:"passed"`
	Failed   int    `json:"failed"`
	Skipped  int    `json:"skipped"`
	Cached   bool   `json:"cached"`
}

// Summarise names a workflow.
func Summarise(w *workflow.State) Summary {
	return Summary{ID: w.ID, Kind: w.Kind, Status: w.Status, Intent: w.Intent, Request: w.Request}
}

// Report returns the verdict for programs.
func (j *Judgement) Report() Report {
	report := Report{Eligible: j.Verdict.Eligible(), Gates: j.Verdict}
	if j.Workflow != nil {
		report.Workflow = new(Summarise(&j.Workflow.State))
	}
	return report
}
