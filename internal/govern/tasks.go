package govern

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

const claimsFile = planning.LocalDir + "/claims.json"

// ClaimLength is how long a claim lasts unless another length is asked for.
const ClaimLength = 30 * time.Minute

// claims are this checkout's alone: an agent in another clone cannot be kept off a task.
type claims struct {
	Version   int                                  `json:"version"`
	Workflows map[string]map[string]taskplan.Claim `json:"workflows"`
}

// Tasks is a workflow's plan, and where its tasks stand.
type Tasks struct {
	File     string         `json:"file"`
	Problems []string       `json:"problems"`
	Waves    [][]string     `json:"waves"`
	Board    taskplan.Board `json:"tasks"`
	Plan     taskplan.Plan  `json:"-"`
}

// tasksOf reads the marked plan, or else the workflow's PLAN.md, unless a file is named.
func (p *Project) tasksOf(w *workflow.State, grant *workflow.Grant, file string) Tasks {
	t := Tasks{File: cmp.Or(file, w.Marks["plan"].Path, w.AuthoredFile("plan")), Problems: []string{}}
	data, _ := p.Read(t.File) // the plan gate answers for a missing file
	var err error
	if t.Plan, err = taskplan.Parse(t.File, data); err != nil {
		t.Problems = append(t.Problems, text.Line(err.Error()))
	}
	bounds := policy.Bounds{Contract: w.Bounds(grant).Contract}
	if w.Effect() == workflow.ChangesCode { // otherwise the tasks are a later workflow's to do
		bounds.Allow = w.Allow
	}
	t.Problems = append(t.Problems, t.Plan.Problems(func(name string) string { return bounds.Refusal(p.Settings.Policy, name) })...)
	var held claims
	if len(t.Plan) > 0 && !w.Ended() {
		_ = p.readLocal(claimsFile, &held) // claiming reports a damaged file
	}
	done := map[string]bool{}
	for _, task := range t.Plan {
		done[task.ID] = w.Tasks[task.ID].Terms == text.Digest(task.Check)
	}
	t.Waves, t.Board = t.Plan.Waves(), t.Plan.Board(done, held.Workflows[w.ID], now())
	return t
}

// Tasks returns a workflow's tasks. A file that is named is read in place of its plan, and needs no workflow.
func (p *Project) Tasks(id, file string) (Tasks, error) {
	w, err := p.Select(id)
	if file != "" && id == "" && (err != nil || w.Ended()) {
		w, err = &workflow.Workflow{}, nil
	}
	if err != nil {
		return Tasks{}, err
	}
	if file != "" && !p.Store.Exists(file) {
		return Tasks{}, fault.Failed("plan_missing", "%s does not exist", file).Then("name the plan's file, or none for the workflow's")
	}
	return p.tasksUnderGrant(&w.State, file), nil
}

func (p *Project) tasksUnderGrant(w *workflow.State, file string) Tasks {
	var grant *workflow.Grant
	if w.Grant != "" {
		grant, _ = workflow.OpenGrant(p.Store, w.Grant) // the authorization gate answers for it
	}
	return p.tasksOf(w, grant, file)
}

// Workable refuses a plan whose tasks cannot be taken up.
func (t Tasks) Workable() error {
	switch {
	case len(t.Problems) > 0:
		return fault.Failed("invalid_plan", "the plan is not valid: %s", t.Problems[0]).Then("zl plan validate")
	case len(t.Board) == 0:
		return fault.Failed("no_tasks", "%s lists no tasks", t.File).Then("list them in its front matter; zl plan --help shows how")
	}
	return nil
}

// open returns the task with an id, or the first that is ready, if the agent may work on it now.
func (t Tasks) open(id, agent string) (taskplan.Standing, error) {
	if err := t.Workable(); err != nil {
		return taskplan.Standing{}, err
	}
	i := slices.IndexFunc(t.Board, func(s taskplan.Standing) bool { return s.ID == id || id == "" && s.State == taskplan.Ready })
	switch {
	case i < 0 && id != "":
		return taskplan.Standing{}, fault.Failed("task_missing", "the plan has no task %s; %s", id, text.Choices(id, t.Plan.IDs())).Then("zl plan show")
	case i < 0 && len(t.Board.In(taskplan.Done)) == len(t.Board):
		return taskplan.Standing{}, fault.Failed("tasks_done", "every task is done").Then("zl check")
	case i < 0:
		return taskplan.Standing{}, fault.Failed("no_task_ready", "no task is ready; %s must be done first", text.Some(t.Board.In(taskplan.Claimed).IDs())).Then("zl plan show").Retry()
	}
	switch s := t.Board[i]; {
	case s.State == taskplan.Done:
		return s, fault.Failed("task_done", "task %s is done", id).Then("zl task ready")
	case s.State == taskplan.Waiting:
		return s, fault.Failed("task_waiting", "task %s needs %s first", id, text.Some(s.WaitsFor)).Then("zl task ready").Retry()
	case s.Claim != nil && s.Claim.Agent != agent:
		return s, fault.Failed("task_claimed", "task %s", s).Then("zl task ready").Retry()
	}
	return t.Board[i], nil
}

// openTask finds a task of a workflow that is still going on.
func (p *Project) openTask(id, task, agent string) (*workflow.Workflow, taskplan.Standing, error) {
	w, err := p.selectToChange(id)
	if err != nil {
		return nil, taskplan.Standing{}, err
	}
	if w.Ended() {
		return nil, taskplan.Standing{}, w.ErrEnded()
	}
	s, err := p.tasksUnderGrant(&w.State, "").open(task, agent)
	return w, s, err
}

// Claim gives a task to an agent, or extends that agent's claim. A length of zero releases it.
func (p *Project) Claim(ctx context.Context, id, task, agent string, length time.Duration) (s taskplan.Standing, err error) {
	if _, err := p.selectToChange(id); err != nil {
		return s, err
	}
	err = p.locked(ctx, func() (err error) {
		var w *workflow.Workflow
		if w, s, err = p.openTask(id, task, agent); err != nil {
			return err
		}
		held := claims{Version: localVersion, Workflows: map[string]map[string]taskplan.Claim{}}
		if err := p.readLocal(claimsFile, &held); err != nil {
			return err
		}
		claim := taskplan.Claim{Agent: agent, Until: now().Add(length)}
		if s.State, s.Claim = taskplan.Claimed, &claim; length == 0 {
			s.State, s.Claim = taskplan.Ready, nil
		}
		ours := map[string]taskplan.Claim{}
		maps.Copy(ours, held.Workflows[w.ID])
		ours[s.ID], held.Workflows[w.ID] = claim, ours
		maps.DeleteFunc(held.Workflows, func(_ string, byTask map[string]taskplan.Claim) bool {
			maps.DeleteFunc(byTask, func(_ string, c taskplan.Claim) bool { return !c.Until.After(now()) })
			return len(byTask) == 0
		})
		return p.Store.WriteJSON(claimsFile, held)
	})
	return s, err
}

// Finish runs a task's check and, if that passes, records the task as done. It also returns the run, if there was one.
func (p *Project) Finish(ctx context.Context, id, task, agent string) (taskplan.Standing, *Outcome, error) {
	w, s, err := p.openTask(id, task, agent)
	if err != nil {
		return s, nil, err
	}
	event := &workflow.TaskDone{Task: s.ID, Agent: stored(agent), Terms: text.Digest(s.Check)}
	var outcome *Outcome
	if s.Check != "" {
		if outcome, err = p.runTaskCheck(ctx, &w.State, s.Task); err != nil {
			return s, outcome, err
		}
		if event.Command = outcome.Command; !outcome.OK() {
			return s, outcome, fault.Failed("task_check_failed", "the check of task %s did not pass", s.ID).Then("mend it, then: %s", shell.Join([]string{"zl", "task", "done", s.ID, "--agent", agent}))
		}
	}
	_, err = p.record(ctx, w.ID, func(j *Judgement) ([]workflow.Event, error) {
		_, err := j.Tasks.open(s.ID, agent) // the claim may have run out and passed to another agent meanwhile
		return one(event, err)
	})
	if err == nil {
		s.State, s.Claim = taskplan.Done, nil
	}
	return s, outcome, err
}

// runTaskCheck does not mind edits during the run, since other agents are at work. The verification gate asks for a run on the final content.
func (p *Project) runTaskCheck(ctx context.Context, w *workflow.State, task taskplan.Task) (*Outcome, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	settings := w.Policy.Settings.With(p.PresentSettings(worktree.Files)).Policy
	name := task.Check
	check, declared := settings.Checks[name]
	if !declared {
		// A plan is the agent's own writing, and must not be a way round the guard.
		if decision, _ := p.Guard(ctx, p.Store.Root(), policy.Act{Command: task.Check}); decision.Blocked() {
			return nil, fault.Failed("refused", "the task's check is refused: %s", decision.Reason).Then("%s", decision.Next)
		}
		name, check = "task-"+text.Slug(task.ID, 40), planning.NewCheck("", task.Check)
		check.Tests = false
	} else { // a declared check's report files are shared
		unlock, err := p.Store.Lock(ctx, "check", func() { p.Notify("waiting for another zl check to finish") })
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	runner := evidence.Runner{Repo: p.Repo, Watch: p.Watch, Policy: settings, Files: worktree.Files}
	if runner.Dir, err = p.Store.Folder(planning.LocalDir); err == nil {
		runner.Temp, err = p.temp()
	}
	if err != nil {
		return nil, err
	}
	run, err := runner.Run(ctx, name, check)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Run: run}
	if !run.OK() {
		outcome.Excerpts, outcome.Log = runner.Explain(run)
	}
	return outcome, ctx.Err()
}
