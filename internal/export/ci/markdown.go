package ci

import (
	"fmt"
	"strings"

	"github.com/zl/zl/internal/text"
)

// These bound the summary's size.
const (
	maxSectionItems = 50
	maxItemLength   = 500
)

// Markdown returns a summary for a pull request's description or a job's page.
func (r Result) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "## zl: completion %s\n\n", r.Completion())
	b.WriteString("| Gate | State | Detail |\n|---|---|---|\n")
	for _, gate := range r.Verdict {
		fmt.Fprintf(&b, "| %s | %s | %s |\n", gate.ID, gate.State, markdownItem(gate.Detail))
	}
	if gate, blocked := r.Verdict.Next(); blocked {
		fmt.Fprintf(&b, "\nNext: %s\n", text.Markdown(r.Advice(gate)))
	}
	writeSection(&b, "Workflows", r.workflowLines())
	writeSection(&b, "Checks", r.checkLines())
	writeSection(&b, "Findings", r.findingLines())
	return b.String()
}

func markdownItem(s string) string { return text.Markdown(text.Clip(readable(s), maxItemLength)) }

func writeSection(b *strings.Builder, title string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(b, "\n### %s\n\n", title)
	for _, item := range items[:min(len(items), maxSectionItems)] {
		fmt.Fprintf(b, "- %s\n", markdownItem(item))
	}
	if len(items) > maxSectionItems {
		fmt.Fprintf(b, "- and %d more\n", len(items)-maxSectionItems)
	}
}

func (r Result) workflowLines() []string {
	var lines []string
	for _, j := range r.Workflows {
		lines = append(lines, fmt.Sprintf("%s (%s): %s", j.Workflow.ID, j.Workflow.Status, j.Workflow.Request))
	}
	return lines
}

func (r Result) checkLines() []string {
	origin := "as recorded"
	if len(r.Runs) > 0 {
		origin = "run here"
	}
	var lines []string
	for _, checked := range r.Facts.Checks {
		if run, ran := checked.Latest(); ran {
			lines = append(lines, fmt.Sprintf("%s %s, %s", run.Command, run.Summary(), origin))
		}
	}
	return lines
}

func (r Result) findingLines() []string {
	var lines []string
	for _, gate := range r.Verdict {
		for _, finding := range gate.Findings {
			lines = append(lines, gate.ID+": "+describe(finding))
		}
	}
	return lines
}
