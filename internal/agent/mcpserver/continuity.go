package mcpserver

import (
	"cmp"
	"context"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/briefing/memory"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
)

// The tools in this file carry work from one agent or day to the next.

type taskInput struct {
	Action string `json:"action" jsonschema:"list, claim, release or done"`
	ID     string `json:"id,omitempty" jsonschema:"the task; leave it out to claim the first that is ready"`
	Agent  string `json:"agent,omitempty" jsonschema:"a name that no other agent in this checkout uses"`
}

type taskOutput struct {
	Tasks    taskplan.Board `json:"tasks"`
	Problems []string       `json:"problems,omitempty"`
}

type rememberInput struct {
	Kind       string   `json:"kind" jsonschema:"decision, lesson, convention or preference"`
	Text       string   `json:"text"`
	Paths      []string `json:"paths,omitempty" jsonschema:"the files that it rests on"`
	Sources    []string `json:"sources,omitempty" jsonschema:"the passages that it rests on, as path:line"`
	Supersedes []string `json:"supersedes,omitempty" jsonschema:"the ids of the memories that it replaces"`
}

type memories struct {
	Memories memory.Set `json:"memories"`
}

func (s server) addContinuityTools() {
	add(s, "context", "Get the rules, the workflow's state, and the passages, impact and memories that fit a request, within a budget.", true,
		func(ctx context.Context, p *govern.Project, in struct {
			Request string `json:"request,omitempty" jsonschema:"leave it out for the active workflow's"`
			Budget  uint32 `json:"budget,omitempty" jsonschema:"in tokens; 2000 if left out"`
		}) (briefing.Packet, error) {
			sections, err := p.Context(ctx, in.Request)
			return briefing.Assemble(sections, cmp.Or(int(in.Budget), briefing.DefaultBudget)), err
		})
	add(s, "memory_search", "Find the decisions and lessons that earlier work recorded.", true,
		func(ctx context.Context, p *govern.Project, in searchInput) (memories, error) {
			set, err := p.Memories()
			if err == nil {
				set, err = p.Recall(ctx, set.Active(), in.Query)
			}
			set = set[:min(len(set), govern.GoldenHits)]
			return memories{set}, cmp.Or(err, p.MarkOutdated(ctx, set...))
		})
	add(s, "memory_add", "Record a decision or lesson that later work should know.", false,
		func(ctx context.Context, p *govern.Project, in rememberInput) (memories, error) {
			if err := oneOf("kind", in.Kind, memory.Kinds()...); err != nil {
				return memories{}, err
			}
			m, err := p.Remember(ctx, govern.Lesson{Kind: in.Kind, Text: in.Text, Paths: in.Paths, Sources: in.Sources, Supersedes: in.Supersedes})
			return memories{memory.Set{m}}, err
		})
	add(s, "task", "List the plan's tasks, or claim, release or finish one. done runs the task's check.", false, task)
}

func task(ctx context.Context, p *govern.Project, in taskInput) (taskOutput, error) {
	if err := oneOf("action", in.Action, "list", "claim", "release", "done"); err != nil {
		return taskOutput{}, err
	}
	var standing taskplan.Standing
	var err error
	switch agent := text.Line(in.Agent); {
	case in.Action == "list":
		tasks, err := p.Tasks("", "")
		return taskOutput{tasks.Board, tasks.Problems}, err
	case agent == "" || in.ID == "" && in.Action != "claim":
		return taskOutput{}, fault.Usage("give the agent's name and the task's id")
	case in.Action == "done":
		var outcome *govern.Outcome
		if standing, outcome, err = p.Finish(ctx, "", in.ID, agent); outcome != nil && len(outcome.Excerpts) > 0 {
			err = fault.Failed("task_check_failed", "%v: %s %s", err, outcome.Excerpts[0].Test, outcome.Excerpts[0].Message).Then("mend it, then call again")
		}
	default:
		standing, err = p.Claim(ctx, "", in.ID, agent, map[string]time.Duration{"claim": govern.ClaimLength}[in.Action])
	}
	return taskOutput{Tasks: taskplan.Board{standing}}, err
}
