package mcpserver

import (
	"cmp"
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
)

// addContinuityTools adds the tools that carry work from one agent or day to the next.
func (s server) addContinuityTools() {
	add(s, runContext, tool{
		name:        "context",
		description: "Get the rules, the workflow's state, and the passages, impact and memories that fit a request, within a budget.",
		readOnly:    true,
	})
	add(s, runMemorySearch, tool{
		name:        "memory_search",
		description: "Find the decisions and lessons that earlier work recorded.",
		readOnly:    true,
	})
	add(s, runMemoryAdd, tool{
		name:        "memory_add",
		description: "Record a decision or lesson that later work should know.",
	})
	add(s, runTask, tool{
		name:         "task",
		description:  "List the plan's tasks, or claim, release or finish one. done runs the task's check.",
		runsCommands: true,
	})
}

type contextInput struct {
	Request string `json:"request,omitempty" jsonschema:"leave it out for the active workflow's"`
	Budget  uint32 `json:"budget,omitempty" jsonschema:"in tokens; 2000 if left out"`
}

func runContext(ctx context.Context, p *project.Project, in contextInput) (briefing.Packet, error) {
	sections, err := briefing.Context(ctx, p, in.Request)
	if err != nil {
		return briefing.Packet{}, err
	}
	return briefing.Assemble(sections, cmp.Or(int(in.Budget), briefing.DefaultBudget)), nil
}

type memoriesOutput struct {
	Memories memory.Set `json:"memories"`
}

func runMemorySearch(ctx context.Context, p *project.Project, in searchInput) (memoriesOutput, error) {
	found, err := memory.Search(ctx, p, in.Query, docs.GoldenHits, memory.Filter{})
	return memoriesOutput{Memories: found}, err
}

type memoryAddInput struct {
	Kind       string   `json:"kind" jsonschema:"decision, lesson, convention or preference"`
	Text       string   `json:"text"`
	Paths      []string `json:"paths,omitempty" jsonschema:"the files that it rests on"`
	Sources    []string `json:"sources,omitempty" jsonschema:"the passages that it rests on, as path:line"`
	Supersedes []string `json:"supersedes,omitempty" jsonschema:"the ids of the memories that it replaces"`
}

func runMemoryAdd(ctx context.Context, p *project.Project, in memoryAddInput) (memoriesOutput, error) {
	if err := oneOf("kind", in.Kind, memory.Kinds()...); err != nil {
		return memoriesOutput{}, err
	}
	added, err := memory.Remember(ctx, p, memory.Lesson{
		Kind:       in.Kind,
		Text:       in.Text,
		Paths:      in.Paths,
		Sources:    in.Sources,
		Supersedes: in.Supersedes,
	})
	if err != nil {
		return memoriesOutput{}, err
	}
	return memoriesOutput{Memories: memory.Set{added}}, nil
}

type taskInput struct {
	Action string `json:"action" jsonschema:"list, claim, release or done"`
	ID     string `json:"id,omitempty" jsonschema:"the task; leave it out to claim the first that is ready"`
	Agent  string `json:"agent,omitempty" jsonschema:"a name that no other agent in this checkout uses"`
}

type taskOutput struct {
	Tasks    taskplan.Board `json:"tasks"`
	Problems []string       `json:"problems,omitempty"`
}

func runTask(ctx context.Context, p *project.Project, in taskInput) (taskOutput, error) {
	if err := oneOf("action", in.Action, "list", "claim", "release", "done"); err != nil {
		return taskOutput{}, err
	}
	if in.Action == "list" {
		plan, err := tasks.Show(p, "", "")
		return taskOutput{Tasks: plan.Tasks, Problems: plan.Problems}, err
	}
	task, err := actOnTask(ctx, p, in.Action, tasks.Request{Task: in.ID, Agent: text.Line(in.Agent)})
	if err != nil {
		return taskOutput{}, err
	}
	return taskOutput{Tasks: taskplan.Board{task}}, nil
}

func actOnTask(ctx context.Context, p *project.Project, action string, request tasks.Request) (taskplan.Standing, error) {
	lacksTask := request.Task == "" && action != "claim"
	if request.Agent == "" || lacksTask {
		return taskplan.Standing{}, fault.Usage("give the agent's name and the task's id")
	}
	switch action {
	case "claim":
		return tasks.Claim(ctx, p, request, tasks.ClaimLength)
	case "release":
		return tasks.Release(ctx, p, request)
	}
	task, run, err := lifecycle.FinishTask(ctx, p, request)
	if err != nil && run != nil && len(run.Excerpts) > 0 {
		first := run.Excerpts[0]
		return task, fault.Failed("task_check_failed", "%v: %s %s", err, first.Test, first.Message).Then("mend it, then call again")
	}
	return task, err
}
