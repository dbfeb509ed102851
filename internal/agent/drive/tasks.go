package drive

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// taskAgent is the name under which the drive records a task as done.
const taskAgent = "drive"

// nextWave returns a lane for each task of an attempt's plan that can be worked on or merged now.
func (w *workplace) nextWave(found finding) ([]*logbook.Lane, error) {
	j := found.judged
	if w.owner != nil || j == nil || j.Board.Workable() != nil || j.Workflow.Effect() != workflow.ChangesCode {
		return nil, nil //nolint:nilerr // the plan gate tells the agent what is wrong with its tasks
	}
	// An agent that writes new plans without end must not get new lanes without end.
	mayAdd := len(logbook.OnlyFinished(w.lane.Counted())) < w.book.Terms.MaxRounds
	var wave []*logbook.Lane
	err := w.update(func() {
		for _, task := range j.Board.Tasks.In(taskplan.Ready) {
			at := slices.IndexFunc(w.lane.Tasks, func(lane *logbook.Lane) bool { return lane.Task == task.ID })
			if at < 0 && mayAdd {
				at = len(w.lane.Tasks)
				w.lane.Tasks = append(w.lane.Tasks, w.newTaskLane(task.ID, at))
			}
			if at >= 0 && isUnmerged(w.lane.Tasks[at]) {
				wave = append(wave, w.lane.Tasks[at])
			}
		}
	})
	return wave, err
}

func (w *workplace) newTaskLane(task string, place int) *logbook.Lane {
	lane := newLane(w.lane.Name+"-task-"+laneWord(task, place), w.lane.Workflow, w.lane.Commit)
	lane.Attempt = w.lane.Attempt
	lane.Task = task
	return lane
}

func isUnmerged(task *logbook.Lane) bool {
	return !task.Merged && (task.Status == logbook.Running || task.Status == logbook.Ready)
}

// heldUpBy returns the first of an attempt's tasks that ended unready, or nil.
func heldUpBy(attempt *logbook.Lane) *logbook.Lane {
	for _, task := range attempt.Tasks {
		if task.Status != logbook.Ready && task.Status != logbook.Running {
			return task
		}
	}
	return nil
}

// runWave works on tasks side by side, merges those that are ready, and checks the merge.
func (w *workplace) runWave(ctx context.Context, wave []*logbook.Lane) (finding, error) {
	if err := w.workInLanes(ctx, w.piece, w.lane, wave); err != nil {
		return finding{}, err
	}
	var misfits []*logbook.Lane
	for _, task := range wave {
		if task.Status != logbook.Ready {
			continue
		}
		fits, err := w.merge(ctx, task)
		if err != nil {
			return finding{}, err
		}
		if !fits {
			misfits = append(misfits, task)
		}
	}
	found, err := w.settle(ctx, withRuns)
	if err != nil {
		return found, err
	}
	for _, task := range misfits {
		if err := w.startOver(ctx, task); err != nil {
			return found, err
		}
	}
	return found, nil
}

// merge brings a task's edits into the attempt. If its check fails there, the task stays open for the attempt's own agent.
func (w *workplace) merge(ctx context.Context, task *logbook.Lane) (fits bool, err error) {
	fits, err = w.writer.Apply(ctx, task.Base, task.Commit, planning.Dir)
	if err != nil || !fits {
		return false, err
	}
	// The branch goes first: a kill before the next update then leaves a lane that is merged again, with no effect.
	if err := w.commit(ctx, nil); err != nil {
		return false, err
	}
	if err := w.deleteBranch(ctx, task); err != nil {
		return false, err
	}
	if err := w.recordTask(ctx, task.Task); err != nil {
		return false, err
	}
	w.tell(Event{Type: TaskMerged, Message: "task " + task.Task + " is merged"})
	return true, w.update(func() { task.Merged = true })
}

func (w *workplace) recordTask(ctx context.Context, id string) error {
	p, err := w.open(ctx)
	if err != nil {
		return ctx.Err() // the check of the merge says what is wrong with the project
	}
	defer p.Close()
	w.checking.Lock()
	defer w.checking.Unlock()
	if err := w.build(ctx); err != nil {
		return err
	}
	if _, _, err := lifecycle.FinishTask(ctx, p, tasks.Request{Workflow: w.lane.Workflow, Task: id, Agent: taskAgent}); err != nil {
		w.warnings = append(w.warnings, "Task "+id+" was done and merged, but then: "+err.Error())
	}
	return ctx.Err()
}

// startOver has a task whose edits clash with another's done again, on top of that one.
func (w *workplace) startOver(ctx context.Context, task *logbook.Lane) error {
	if task.Base == w.lane.Commit {
		return w.update(func() {
			task.Status = logbook.Stuck
			task.Reason = "its edits cannot be merged; they are on " + task.Branch()
		})
	}
	w.tell(Event{Type: Noted, Message: "the edits of task " + task.Task + " clash with another task's, so it is done again on top of those"})
	if err := w.discard(ctx, task); err != nil {
		return err
	}
	return w.update(func() {
		task.Base, task.Parent, task.Commit = w.lane.Commit, w.lane.Commit, w.lane.Commit
		task.Status = logbook.Running
		task.Begun = false
		task.CountsFrom = len(task.Rounds)
	})
}

// task returns the task of a task's lane, or nil.
func (w *workplace) task(found finding) *taskplan.Task {
	if w.owner == nil || found.judged == nil {
		return nil
	}
	for _, task := range found.judged.Board.Plan {
		if task.ID == w.lane.Task {
			return &task
		}
	}
	return nil
}

// asPartOfPlan keeps the gates of the whole work from a task's agent, who cannot clear them.
func (w *workplace) asPartOfPlan(found finding) finding {
	if w.owner != nil {
		found.forAgent = ""
	}
	return found
}

// checkTask judges a task by its own check. The gates judge the merge.
func (w *workplace) checkTask(ctx context.Context, p *project.Project, j *judge.Judgement) (finding, error) {
	found := finding{status: logbook.Ready, judged: j, tree: treeDigest(j)}
	found.verdict.Lines = []string{"the task is done"}
	_, outcome, err := lifecycle.FinishTask(ctx, p, tasks.Request{Workflow: w.lane.Workflow, Task: w.lane.Task, Agent: taskAgent})
	if err == nil || fault.Is(err, "task_done") {
		return found, nil
	}
	if !fault.Is(err, "task_check_failed") {
		return found, err
	}
	failures := failureTexts([]check.Outcome{*outcome})
	found.status = logbook.Running
	found.verdict.Lines = []string{err.Error()}
	found.forAgent = strings.Join(append([]string{err.Error()}, failures...), "\n")
	found.failure = failureDigest(failures)
	return found, nil
}
