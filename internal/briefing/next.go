package briefing

import (
	"context"

	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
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
	return append(steps,
		judge.Step{Command: `zl debug "REQUEST" --intent fix`, Reason: "no workflow is active; start one when the user asks for work"},
		judge.Step{Command: "zl check", Reason: "judge the uncommitted change without a workflow"},
	), nil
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
