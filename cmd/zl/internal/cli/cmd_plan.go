package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

const planFormat = `A plan may list tasks in its front matter. check names one of the project's checks, or is a command.

  ---
  tasks:
    - {id: api, title: Add the endpoint, files: [src/api], check: test}
    - {id: docs, title: Describe it, needs: [api], files: [docs/api.md]}
  ---`

func planCommands() command {
	return command{
		name:    "plan",
		summary: "Check and show the tasks of the workflow's plan",
		about:   planFormat,
		sub:     []command{planValidateCommand(), planShowCommand()},
	}
}

// readPlan reads the plan in the file that the arguments name, or else the workflow's.
func readPlan(in *invocation, p *project.Project, workflowID string) (tasks.Board, error) {
	file, err := p.Resolve(in.words())
	if err != nil {
		return tasks.Board{}, err
	}
	return tasks.Show(p, workflowID, file)
}

func planValidateCommand() command {
	var opts idOptions
	return command{
		name:    "validate",
		summary: "Find cycles, unknown needs, forbidden paths and tasks that would collide",
		args:    "[FILE]",
		example: "zl plan validate",
		flags:   []cli.Flag{idFlag(&opts.id)},
		run:     inProjectWith(&opts, runPlanValidate),
	}
}

func runPlanValidate(_ context.Context, in *invocation, p *project.Project, opts idOptions) error {
	plan, err := readPlan(in, p, opts.id)
	if err != nil {
		return err
	}
	in.data = plan
	in.say("plan validate %s", passOrFail(len(plan.Problems) == 0))
	if len(plan.Problems) > 0 {
		in.bullets(plan.Problems)
		return in.failed(fault.Failed("invalid_plan", "%s", plan.Problems[0]).Then("mend %s", plan.File))
	}
	in.say("%s: %s in %s", plan.File, text.Count(len(plan.Tasks), "task"), text.Count(len(plan.Waves), "wave"))
	return nil
}

type planShowOptions struct {
	id      string
	format  string
	mermaid bool
}

func planShowCommand() command {
	var opts planShowOptions
	return command{
		name:    "show",
		summary: "Print the tasks in the waves in which they can run",
		args:    "[FILE]",
		example: "zl plan show --format mermaid",
		flags: []cli.Flag{
			idFlag(&opts.id),
			stringFlag(&opts.format, "format", "`FORMAT`: text (the default) or mermaid"),
			boolFlag(&opts.mermaid, "mermaid", "the same as --format mermaid"),
		},
		run: inProjectWith(&opts, runPlanShow),
	}
}

func runPlanShow(_ context.Context, in *invocation, p *project.Project, opts planShowOptions) error {
	plan, err := readPlan(in, p, opts.id)
	if err != nil {
		return err
	}
	in.data = plan
	format, err := choose("--format", opts.format, "text", "mermaid")
	if err != nil {
		return err
	}
	if err := plan.Workable(); err != nil {
		return err
	}
	if format == "mermaid" || opts.mermaid {
		in.print(plan.Plan.Mermaid())
		return nil
	}
	for i, wave := range plan.Waves {
		in.say("wave %d: %s", i+1, strings.Join(wave, ", "))
		for _, task := range plan.Tasks {
			if slices.Contains(wave, task.ID) {
				in.say("- %s", task)
			}
		}
	}
	return nil
}
