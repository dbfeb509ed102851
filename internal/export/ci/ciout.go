// Package ci writes a verdict in the forms that CI systems read: GitHub's
// annotations, SARIF, JUnit XML and Markdown. Users' text stays text in each.
package ci

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Result is a verdict with what is needed to place it in a repository.
type Result struct {
	*govern.Reviewed
	// Prefix is the project's folder in its repository.
	Prefix  string
	Version string
}

// A problem is a finding, or a gate that does not pass and has none.
type problem struct {
	gates.Finding
	gate  gates.Gate
	level string // error, warning or note
}

func (r Result) problems() []problem {
	var all []problem
	for _, gate := range r.Verdict {
		findings := gate.Findings
		if len(findings) == 0 && gate.State != gates.Pass {
			findings = []gates.Finding{{Message: gate.Detail}}
		}
		for _, finding := range findings {
			level := "warning"
			if gate.State == gates.Pass || gate.ID == "consent" {
				level = "note"
			} else if gate.Blocking && !finding.Waived {
				level = "error"
			}
			all = append(all, problem{finding, gate, level})
		}
	}
	return all
}

// place gives every problem a file, since GitHub shows none that lacks one.
func (r Result) place(p problem) (file string, line int) {
	return r.Prefix + cmp.Or(strings.TrimSuffix(p.Path, "/"), planning.ManifestFile), max(p.Line, 1)
}

// Annotations returns GitHub's workflow commands, errors first. GitHub shows ten of each level.
func (r Result) Annotations() []string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var lines []string
	for _, level := range [][2]string{{"error", "error"}, {"warning", "warning"}, {"note", "notice"}} {
		shown := 0
		for _, p := range r.problems() {
			if file, line := r.place(p); p.level == level[0] && shown < 10 {
				shown++
				lines = append(lines, fmt.Sprintf("::%s file=%s,line=%d,title=zl %s::%s", level[1], property.Replace(file), line, p.gate.ID,
					message.Replace(strings.TrimSpace(p.Message+"\n"+p.Diff))))
			}
		}
	}
	return lines
}

// Markdown returns a summary for a pull request's description or a job's page.
func (r Result) Markdown() string {
	const most = 50
	var b strings.Builder
	fmt.Fprintf(&b, "## zl: completion %s\n\n| Gate | State | Detail |\n|---|---|---|\n", map[bool]string{true: "eligible", false: "blocked"}[r.Verdict.Eligible()])
	for _, gate := range r.Verdict {
		fmt.Fprintf(&b, "| %s | %s | %s |\n", gate.ID, gate.State, text.Markdown(text.Clip(gate.Detail, 500)))
	}
	if next, blocked := r.Verdict.Next(); blocked {
		fmt.Fprintf(&b, "\nNext: %s\n", text.Markdown(next.Next))
	}
	section := func(title string, items []string) {
		if len(items) > most {
			items = append(items[:most], fmt.Sprintf("and %d more", len(items)-most))
		}
		for i, item := range items {
			if i == 0 {
				b.WriteString("\n### " + title + "\n\n")
			}
			b.WriteString("- " + text.Markdown(text.Clip(item, 500)) + "\n")
		}
	}
	var workflows, runs, findings []string
	for _, j := range r.Workflows {
		workflows = append(workflows, fmt.Sprintf("%s (%s): %s", j.Workflow.ID, j.Workflow.Status, j.Workflow.Request))
	}
	for _, check := range r.Facts.Checks {
		if run, ran := check.Latest(); ran {
			runs = append(runs, fmt.Sprintf("%s %s, %s", run.Command, run.Summary(), map[bool]string{true: "run here", false: "as recorded"}[len(r.Runs) > 0]))
		}
	}
	for _, p := range r.problems() {
		if len(p.gate.Findings) > 0 {
			findings = append(findings, p.gate.ID+": "+strings.TrimPrefix(p.Place()+": "+p.Message, ": "))
		}
	}
	section("Workflows", workflows)
	section("Checks", runs)
	section("Findings", findings)
	return b.String()
}
