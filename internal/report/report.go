// Package report writes the Markdown files in which audits leave their findings.
// Nothing reads a report back, and git ignores it.
package report

import (
	"fmt"
	"strings"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Report is an audit's findings.
type Report struct {
	// File is its path in the project.
	File    string
	Title   string
	Status  string
	Details []string
}

// Markdown renders the report. The details stay text, whatever markup they hold.
func (r Report) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n## Summary\n\n- Status: %s\n", r.Title, r.Status)
	if len(r.Details) > 0 {
		b.WriteString("\n## Details\n\n")
	}
	for _, line := range r.Details {
		fmt.Fprintf(&b, "- %s\n", text.Markdown(line))
	}
	return b.String()
}

// Write saves a report.
func Write(p *project.Project, r Report) error {
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return p.Store.Write(r.File, []byte(r.Markdown()))
}

// WriteJSON saves an audit's result for programs to read.
func WriteJSON(p *project.Project, name string, result any) error {
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return p.Store.WriteJSON(name, result)
}

// PassOrFail is the status of an audit that has only those two.
func PassOrFail(passed bool) string {
	if passed {
		return "PASS"
	}
	return "FAIL"
}
