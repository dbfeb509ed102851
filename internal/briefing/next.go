package briefing

import (
	"context"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/briefing/openwork"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Next suggests up to three steps. A suggestion is no permission.
func Next(ctx context.Context, p *project.Project) ([]judge.Step, error) {
	if p.AwaitsMigration() {
		return []judge.Step{{Command: "zl migrate", Reason: "Zhulong set this project up"}}, nil
	}
	j, err := judge.Active(ctx, p)
	if err != nil {
		return nil, err
	}
	if j != nil {
		return j.Steps(), nil
	}

	steps := append(judge.AttachSteps(p), setupSteps(p)...)
	underGrant, err := grantStep(p)
	if err != nil {
		return nil, err
	}
	if underGrant != nil {
		return append(steps, *underGrant), nil
	}
	steps = append(steps, plannedSteps(p)...)
	steps = append(steps,
		judge.Step{Command: `zl debug "REQUEST" --intent fix`, Reason: "no workflow is active; start one when the user asks for work"},
		judge.Step{Command: "zl check", Reason: "judge the uncommitted change without a workflow"},
	)
	return steps[:min(len(steps), mostSteps)], nil
}

const mostSteps = 3

// plannedSteps offers the work that other tools have planned.
func plannedSteps(p *project.Project) []judge.Step {
	var steps []judge.Step
	open := openwork.Find(p)
	for _, work := range open[:min(len(open), mostSteps-1)] {
		steps = append(steps, judge.Step{Command: shell.Join([]string{"zl", "execute-phase", work.Next}), Reason: work.String()})
	}
	return steps
}

// plannedLines is plannedSteps for an agent's context.
func plannedLines(p *project.Project) []string {
	var lines []string
	for _, work := range openwork.Find(p) {
		lines = append(lines, text.Markdown(work.String()+": "+work.Next))
	}
	return lines
}

func setupSteps(p *project.Project) []judge.Step {
	switch {
	case !p.Settings.HasManifest:
		return []judge.Step{{Command: "zl init", Reason: "the project is not set up"}}
	case len(p.Settings.Policy.Checks) == 0:
		return []judge.Step{{
			Command: "declare checks.test.run in " + planning.ManifestFile,
			Reason:  "no change of code can be proven without a check",
		}}
	}
	return nil
}
