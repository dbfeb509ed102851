package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
)

const planFormat = `A plan may list tasks in its front matter. check names one of the project's checks, or is a command.

  ---
  tasks:
    - {id: api, title: Add the endpoint, files: [src/api], check: test}
    - {id: docs, title: Describe it, needs: [api], files: [docs/api.md]}
  ---`

func planCommands() command {
	return command{name: "plan", summary: "Check and show the tasks of the workflow's plan", about: planFormat, sub: []command{
		{name: "validate", summary: "Find cycles, unknown needs, forbidden paths and tasks that would collide", args: "[FILE]", example: "zl plan validate",
			flags: []cli.Flag{idFlag()}, run: withTasks(validatePlan)},
		{name: "show", summary: "Print the tasks in the waves in which they can run", args: "[FILE]", example: "zl plan show --format mermaid",
			flags: []cli.Flag{idFlag(), str("format", "`FORMAT`: text (the default) or mermaid"), toggle("mermaid", "the same as --format mermaid")}, run: withTasks(showPlan)},
	}}
}

func withTasks(run func(*invocation, govern.Tasks) error) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		file, err := in.path(p, in.words())
		if err != nil {
			return err
		}
		tasks, err := p.Tasks(in.id(), file)
		if err != nil {
			return err
		}
		in.data = tasks
		return run(in, tasks)
	})
}

func validatePlan(in *invocation, t govern.Tasks) error {
	in.say("plan validate %s", passOrFail(len(t.Problems) == 0))
	if in.bullets(t.Problems); len(t.Problems) > 0 {
		return in.failed(fault.Failed("invalid_plan", "%s", t.Problems[0]).Then("mend %s", t.File))
	}
	in.say("%s: %s in %s", t.File, text.Count(len(t.Board), "task"), text.Count(len(t.Waves), "wave"))
	return nil
}

func showPlan(in *invocation, t govern.Tasks) error {
	format, err := choose("--format", in.flags.String("format"), "text", "mermaid")
	if err = cmp.Or(err, t.Workable()); err != nil {
		return err
	}
	if format == "mermaid" || in.flags.Bool("mermaid") {
		in.print(t.Plan.Mermaid())
		return nil
	}
	for i, wave := range t.Waves {
		in.say("wave %d: %s", i+1, strings.Join(wave, ", "))
		for _, task := range t.Board {
			if slices.Contains(wave, task.ID) {
				in.say("- %s", task)
			}
		}
	}
	return nil
}

func taskCommands() command {
	flags := func(more ...cli.Flag) []cli.Flag {
		return append(more, str("agent", "who acts: any `NAME` that no other agent in this checkout uses"), idFlag())
	}
	return command{name: "task", summary: "Share a plan's tasks among agents", sub: []command{
		{name: "ready", summary: "List the tasks that can be claimed now", example: "zl task ready", flags: flags(), run: withTasks(func(in *invocation, t govern.Tasks) error {
			ready := t.Board.In(taskplan.Ready)
			in.data = struct {
				Tasks taskplan.Board `json:"tasks"`
			}{ready}
			if err := t.Workable(); err != nil {
				return err
			}
			for _, task := range ready {
				in.say("%s", task)
			}
			if len(ready) == 0 {
				in.say("no task is ready; %d of %d done", len(t.Board.In(taskplan.Done)), len(t.Board))
			}
			return nil
		})},
		{name: "claim", summary: "Take a task, or the first that is ready", args: "[ID]", example: "zl task claim api --agent builder",
			about: "A claim expires, so that the task of an agent that died comes back. Claim again to extend it.",
			flags: flags(&cli.DurationFlag{Name: "expires", Aliases: []string{"ttl"}, Usage: "let the claim expire after `DURATION`", Value: govern.ClaimLength}),
			run: onTask(false, func(in *invocation, p *govern.Project, agent string) (taskplan.Standing, error) {
				if in.flags.Duration("expires") <= 0 {
					return taskplan.Standing{}, fault.Usage("--expires must be above zero, such as 30m")
				}
				return p.Claim(in.ctx, in.id(), in.words(), agent, in.flags.Duration("expires"))
			})},
		{name: "release", summary: "Give a claimed task back", args: "ID", example: "zl task release api --agent builder", flags: flags(),
			run: onTask(true, func(in *invocation, p *govern.Project, agent string) (taskplan.Standing, error) {
				return p.Claim(in.ctx, in.id(), in.words(), agent, 0)
			})},
		{name: "done", summary: "Run a task's check and, if it passes, record the task as done", args: "ID", example: "zl task done api --agent builder", flags: flags(verboseFlag()),
			run: onTask(true, func(in *invocation, p *govern.Project, agent string) (taskplan.Standing, error) {
				task, outcome, err := p.Finish(in.ctx, in.id(), in.words(), agent)
				if outcome != nil {
					in.showOutcomes(*outcome)
				} else if err == nil {
					in.note("the task names no check, so nothing was run")
				}
				return task, err
			})},
	}}
}

func onTask(needsID bool, act func(in *invocation, p *govern.Project, agent string) (taskplan.Standing, error)) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		agent := text.Line(in.flags.String("agent"))
		if agent == "" {
			return fault.Usage("say who acts with --agent NAME")
		}
		if needsID && in.words() == "" {
			return fault.Usage("name the task")
		}
		task, err := act(in, p, agent)
		if err == nil {
			in.data = task
			in.say("task %s", task)
		}
		return err
	})
}
