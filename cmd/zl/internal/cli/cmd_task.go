package cli

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
)

func taskCommands() command {
	return command{
		name:    "task",
		summary: "Share a plan's tasks among agents",
		sub:     []command{taskReadyCommand(), taskClaimCommand(), taskReleaseCommand(), taskDoneCommand()},
	}
}

type taskOptions struct {
	agent   string
	id      string
	expires time.Duration
	verbose bool
}

// flags lists a command's own flags, and then those that all task commands take.
func (o *taskOptions) flags(own ...cli.Flag) []cli.Flag {
	return append(own,
		stringFlag(&o.agent, "agent", "who acts: any `NAME` that no other agent in this checkout uses"),
		idFlag(&o.id),
	)
}

// request says who acts on which task. The task may be left open.
func (o *taskOptions) request(in *invocation) (tasks.Request, error) {
	request := tasks.Request{Workflow: o.id, Task: in.words(), Agent: text.Line(o.agent)}
	if request.Agent == "" {
		return request, fault.Usage("say who acts with --agent NAME")
	}
	return request, nil
}

// namedRequest is request for a command that needs the task's id.
func (o *taskOptions) namedRequest(in *invocation) (tasks.Request, error) {
	request, err := o.request(in)
	if err != nil {
		return request, err
	}
	if request.Task == "" {
		return request, fault.Usage("name the task")
	}
	return request, nil
}

func taskReadyCommand() command {
	var opts taskOptions
	return command{
		name:    "ready",
		summary: "List the tasks that can be claimed now",
		example: "zl task ready",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runTaskReady),
	}
}

type readyTasksData struct {
	Tasks taskplan.Board `json:"tasks"`
}

func runTaskReady(_ context.Context, in *invocation, p *project.Project, opts taskOptions) error {
	plan, err := readPlan(in, p, opts.id)
	if err != nil {
		return err
	}
	ready := plan.Tasks.In(taskplan.Ready)
	in.data = readyTasksData{Tasks: ready}
	if err := plan.Workable(); err != nil {
		return err
	}
	for _, task := range ready {
		in.say("%s", task)
	}
	if len(ready) == 0 {
		in.say("no task is ready; %d of %d done", len(plan.Tasks.In(taskplan.Done)), len(plan.Tasks))
	}
	return nil
}

func taskClaimCommand() command {
	var opts taskOptions
	return command{
		name:    "claim",
		summary: "Take a task, or the first that is ready",
		about:   "A claim expires, so that the task of an agent that died comes back. Claim again to extend it.",
		args:    "[ID]",
		example: "zl task claim api --agent builder",
		flags: opts.flags(&cli.DurationFlag{
			Destination: &opts.expires,
			Name:        "expires",
			Aliases:     []string{"ttl"},
			Usage:       "let the claim expire after `DURATION`",
			Value:       tasks.ClaimLength,
		}),
		run: inProjectWith(&opts, runTaskClaim),
	}
}

func runTaskClaim(ctx context.Context, in *invocation, p *project.Project, opts taskOptions) error {
	request, err := opts.request(in)
	if err != nil {
		return err
	}
	if opts.expires <= 0 {
		return fault.Usage("--expires must be above zero, such as 30m")
	}
	task, err := tasks.Claim(ctx, p, request, opts.expires)
	if err != nil {
		return err
	}
	showTask(in, task)
	return nil
}

func taskReleaseCommand() command {
	var opts taskOptions
	return command{
		name:    "release",
		summary: "Give a claimed task back",
		args:    "ID",
		example: "zl task release api --agent builder",
		flags:   opts.flags(),
		run:     inProjectWith(&opts, runTaskRelease),
	}
}

func runTaskRelease(ctx context.Context, in *invocation, p *project.Project, opts taskOptions) error {
	request, err := opts.namedRequest(in)
	if err != nil {
		return err
	}
	task, err := tasks.Release(ctx, p, request)
	if err != nil {
		return err
	}
	showTask(in, task)
	return nil
}

func taskDoneCommand() command {
	var opts taskOptions
	return command{
		name:    "done",
		summary: "Run a task's check and, if it passes, record the task as done",
		args:    "ID",
		example: "zl task done api --agent builder",
		flags:   opts.flags(verboseFlag(&opts.verbose)),
		run:     inProjectWith(&opts, runTaskDone),
	}
}

func runTaskDone(ctx context.Context, in *invocation, p *project.Project, opts taskOptions) error {
	request, err := opts.namedRequest(in)
	if err != nil {
		return err
	}
	in.verbose = opts.verbose
	task, run, err := lifecycle.FinishTask(ctx, p, request)
	if run != nil {
		in.showRun(*run)
	}
	if err != nil {
		return err
	}
	if run == nil {
		in.note("the task names no check, so nothing was run")
	}
	showTask(in, task)
	return nil
}

func showTask(in *invocation, task taskplan.Standing) {
	in.data = task
	in.say("task %s", task)
}
