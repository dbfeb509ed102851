// Package tasks reads a workflow's plan and says where its tasks stand, with the claims that agents hold on them.
package tasks

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Board is a workflow's plan, and where its tasks stand.
type Board struct {
	File     string         `json:"file"`
	Problems []string       `json:"problems"`
	Waves    [][]string     `json:"waves"`
	Tasks    taskplan.Board `json:"tasks"`
	Plan     taskplan.Plan  `json:"-"`
}

// Read reads the marked plan, or else the workflow's PLAN.md, unless a file is named.
func Read(p *project.Project, w *workflow.State, grant *workflow.Grant, file string) Board {
	board := Board{File: cmp.Or(file, w.Marks["plan"].Path, w.AuthoredFile("plan")), Problems: []string{}}
	plan, err := readPlan(p, board.File)
	if err != nil {
		board.Problems = append(board.Problems, text.Line(err.Error()))
	}
	bounds := policy.Bounds{Contract: w.Bounds(grant).Contract}
	if w.Effect() == workflow.ChangesCode { // otherwise the tasks are a later workflow's to do
		bounds.Allow = w.Allow
	}
	refusal := func(name string) string { return bounds.Refusal(p.Settings.Policy, name) }
	board.Problems = append(board.Problems, plan.Problems(refusal)...)

	var held claims
	if len(plan) > 0 && !w.Ended() {
		held, _ = readClaims(p) // claiming reports a damaged file, and no verdict rests on a claim
	}
	done := map[string]bool{}
	for _, task := range plan {
		done[task.ID] = w.Tasks[task.ID].Terms == text.Digest(task.Check)
	}
	board.Plan = plan
	board.Waves = plan.Waves()
	board.Tasks = plan.Board(done, held.Workflows[w.ID], p.Now())
	return board
}

func readPlan(p *project.Project, file string) (taskplan.Plan, error) {
	data, err := p.Read(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // the plan gate answers for a missing file
		return nil, err
	}
	return taskplan.Parse(file, data)
}

// ReadOf is Read under the grant that the workflow names.
func ReadOf(p *project.Project, w *workflow.State, file string) (Board, error) {
	grant, err := checkout.GrantIfPresent(p, w.Grant)
	if err != nil {
		return Board{}, err
	}
	return Read(p, w, grant, file), nil
}

// Show returns a workflow's tasks. A file that is named is read in place of its plan, and needs no workflow.
func Show(p *project.Project, id, file string) (Board, error) {
	w, err := checkout.Select(p, id)
	fileAlone := file != "" && id == "" && (err != nil || w.Ended())
	if fileAlone {
		w = &workflow.Workflow{}
	} else if err != nil {
		return Board{}, err
	}
	if file != "" && !p.Store.Exists(file) {
		return Board{}, fault.Failed("plan_missing", "%s does not exist", file).Then("name the plan's file, or none for the workflow's")
	}
	return ReadOf(p, &w.State, file)
}

// Workable refuses a plan whose tasks cannot be taken up.
func (b Board) Workable() error {
	switch {
	case len(b.Problems) > 0:
		return fault.Failed("invalid_plan", "the plan is not valid: %s", b.Problems[0]).Then("zl plan validate")
	case len(b.Tasks) == 0:
		return fault.Failed("no_tasks", "%s lists no tasks", b.File).Then("list them in its front matter; zl plan --help shows how")
	}
	return nil
}

// OpenTo returns the task with an id, or the first that is ready, if the agent may work on it now.
func (b Board) OpenTo(agent, id string) (taskplan.Standing, error) {
	if err := b.Workable(); err != nil {
		return taskplan.Standing{}, err
	}
	if id == "" {
		return b.firstReady()
	}
	i := slices.IndexFunc(b.Tasks, func(task taskplan.Standing) bool { return task.ID == id })
	if i < 0 {
		return taskplan.Standing{}, fault.Failed("task_missing", "the plan has no task %s; %s", id, text.Choices(id, b.Plan.IDs())).
			Then("zl plan show")
	}
	task := b.Tasks[i]
	switch {
	case task.State == taskplan.Done:
		return task, fault.Failed("task_done", "task %s is done", id).Then("zl task ready")
	case task.State == taskplan.Waiting:
		return task, fault.Failed("task_waiting", "task %s needs %s first", id, text.Some(task.WaitsFor)).Then("zl task ready").Retry()
	case task.Claim != nil && task.Claim.Agent != agent:
		return task, fault.Failed("task_claimed", "task %s", task).Then("zl task ready").Retry()
	}
	return task, nil
}

func (b Board) firstReady() (taskplan.Standing, error) {
	if ready := b.Tasks.In(taskplan.Ready); len(ready) > 0 {
		return ready[0], nil
	}
	if len(b.Tasks.In(taskplan.Done)) == len(b.Tasks) {
		return taskplan.Standing{}, fault.Failed("tasks_done", "every task is done").Then("zl check")
	}
	claimed := b.Tasks.In(taskplan.Claimed).IDs()
	return taskplan.Standing{}, fault.Failed("no_task_ready", "no task is ready; %s must be done first", text.Some(claimed)).
		Then("zl plan show").
		Retry()
}
