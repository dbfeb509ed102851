// Package policies holds the standing requirements on a project: the built-in policies, the project's own rules,
// the licence audit, and the lock that pins the settings.
package policies

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const reportDir = planning.Dir + "/policies/"

// Policy is a standing requirement on the project.
type Policy struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Command     string `json:"command"`

	judge judgeFunc
}

// List returns the built-in policies and the project's rules.
func List(p *project.Project) []Policy {
	all := builtIn()
	for _, rule := range p.Rules {
		all = append(all, Policy{
			ID:          rule.Name,
			Title:       "project rule (" + rule.Action + "): " + rule.Summary(),
			Description: rule.File + ": " + rule.Text,
			Command:     "zl policy test",
		})
	}
	return all
}

// Find returns a policy or a rule. Without an id it is the first.
func Find(p *project.Project, id string) (Policy, error) {
	var ids []string
	for _, candidate := range List(p) {
		if id == "" || candidate.ID == id {
			return candidate, nil
		}
		ids = append(ids, candidate.ID)
	}
	return Policy{}, fault.Failed("unknown_policy", "unknown policy %s; %s", id, text.Choices(id, ids)).Then("zl policy list")
}

// Options are the flags that bear on the policies.
type Options struct {
	// Strict turns warnings into blocks, and asks for the offline lock.
	Strict bool
}

// Checked is each built-in policy's state, and the report that holds them.
type Checked struct {
	States gates.Verdict
	Report string
}

// Check gives each built-in policy its state, and writes a report.
func Check(ctx context.Context, p *project.Project, opts Options) (Checked, error) {
	states, err := judgeAll(ctx, p, opts)
	if err != nil {
		return Checked{}, err
	}
	checked := Checked{States: states, Report: reportDir + "POLICY_CHECK.md"}
	return checked, report.Write(p, report.Report{
		File:    checked.Report,
		Title:   "Policy check",
		Status:  report.PassOrFail(states.Eligible()),
		Details: stateLines(states),
	})
}

func judgeAll(ctx context.Context, p *project.Project, opts Options) (gates.Verdict, error) {
	var states gates.Verdict
	for _, standing := range builtIn() {
		state, err := standing.judge(ctx, p, opts)
		if err != nil {
			return nil, err
		}
		state.ID = standing.ID
		state.Detail = text.Line(cmp.Or(state.Detail, standing.Title))
		state.Findings = []gates.Finding{}
		if state.State != gates.Pass {
			state.Next = standing.Command
		}
		states = append(states, state)
	}
	return states, nil
}

func stateLines(states gates.Verdict) []string {
	var lines []string
	for _, state := range states {
		lines = append(lines, fmt.Sprintf("%s %s %s", state.State, state.ID, state.Detail))
	}
	return lines
}
