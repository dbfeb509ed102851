package lifecycle

import (
	"context"

	"github.com/zl/zl/internal/agent/guard"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// FinishTask runs a task's check and, if that passes, records the task as done. It also returns the run, if there was one.
func FinishTask(ctx context.Context, p *project.Project, request tasks.Request) (taskplan.Standing, *check.Outcome, error) {
	w, task, err := tasks.Open(p, request)
	if err != nil {
		return task, nil, err
	}
	done := &workflow.TaskDone{Task: task.ID, Agent: secret.Excerpt(request.Agent), Terms: text.Digest(task.Check)}
	var outcome *check.Outcome
	if task.Check != "" {
		outcome, err = runTaskCheck(ctx, p, &w.State, task.Task)
		if err != nil {
			return task, outcome, err
		}
		if !outcome.OK() {
			again := shell.Join([]string{"zl", "task", "done", task.ID, "--agent", request.Agent})
			return task, outcome, fault.Failed("task_check_failed", "the check of task %s did not pass", task.ID).Then("mend it, then: %s", again)
		}
		done.Command = outcome.Command
	}

	_, err = record.Do(ctx, p, judge.Options{ID: w.ID}, func(j *judge.Judgement) ([]workflow.Event, error) {
		// The claim may have run out and passed to another agent meanwhile.
		if _, err := j.Board.OpenTo(request.Agent, task.ID); err != nil {
			return nil, err
		}
		return []workflow.Event{done}, nil
	})
	if err != nil {
		return task, outcome, err
	}
	task.State = taskplan.Done
	task.Claim = nil
	return task, outcome, nil
}

// runTaskCheck proves only the task. The verification gate asks for a run on the final content.
func runTaskCheck(ctx context.Context, p *project.Project, w *workflow.State, task taskplan.Task) (*check.Outcome, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	settings := w.Policy.Settings.With(p.PresentPolicy(worktree.Files)).Policy
	job := check.Unrecorded{Name: task.Check, Settings: settings, Files: worktree.Files}
	if declared, isDeclared := settings.Checks[task.Check]; isDeclared {
		job.Check = declared
		return check.RunUnrecorded(ctx, p, job)
	}

	// A plan is the agent's own writing, and must not be a way round the guard.
	decision, err := guard.Decide(ctx, p, guard.Caller{Dir: p.Root()}, policy.Act{Command: task.Check})
	if decision.Blocked() {
		return nil, fault.Failed("refused", "the task's check is refused: %s", decision.Reason).Then("%s", decision.Next)
	}
	if err != nil {
		return nil, err
	}
	job.Name = "task-" + text.Slug(task.ID, 40)
	job.Check = planning.NewCheck("", task.Check)
	job.Check.Tests = false
	return check.RunUnrecorded(ctx, p, job)
}
