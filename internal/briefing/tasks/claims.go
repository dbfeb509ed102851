package tasks

import (
	"context"
	"maps"
	"time"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/planning"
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

func readClaims(p *project.Project) (claims, error) {
	var held claims
	if err := p.ReadLocal(claimsFile, &held); err != nil {
		return claims{}, err
	}
	return held, nil
}

// Request names a task and the agent that works on it.
type Request struct {
	// Workflow defaults to the active one, and Task to the first that is ready.
	Workflow, Task string
	Agent          string
}

// Open finds a task that the agent may work on now, in a workflow that is still going on.
func Open(p *project.Project, request Request) (*workflow.Workflow, taskplan.Standing, error) {
	w, err := checkout.SelectToChange(p, request.Workflow)
	if err != nil {
		return nil, taskplan.Standing{}, err
	}
	if w.Ended() {
		return nil, taskplan.Standing{}, w.ErrEnded()
	}
	board, err := ReadOf(p, &w.State, "")
	if err != nil {
		return nil, taskplan.Standing{}, err
	}
	task, err := board.OpenTo(request.Agent, request.Task)
	return w, task, err
}

// Claim gives a task to an agent, or extends that agent's claim. A length of zero releases it.
func Claim(ctx context.Context, p *project.Project, request Request, length time.Duration) (taskplan.Standing, error) {
	// Without a workflow, nothing is to be written, not even a lock.
	if _, err := checkout.SelectToChange(p, request.Workflow); err != nil {
		return taskplan.Standing{}, err
	}
	var claimed taskplan.Standing
	err := p.Locked(ctx, func() error {
		w, task, err := Open(p, request)
		if err != nil {
			return err
		}
		claim := taskplan.Claim{Agent: request.Agent, Until: p.Now().Add(length)}
		claimed = task
		claimed.State = taskplan.Claimed
		claimed.Claim = &claim
		if length == 0 {
			claimed.State = taskplan.Ready
			claimed.Claim = nil
		}
		return saveClaim(p, w.ID, task.ID, claim)
	})
	return claimed, err
}

// Release gives a claimed task back.
func Release(ctx context.Context, p *project.Project, request Request) (taskplan.Standing, error) {
	return Claim(ctx, p, request, 0)
}

// saveClaim also drops the claims that have run out.
func saveClaim(p *project.Project, workflowID, taskID string, claim taskplan.Claim) error {
	held, err := readClaims(p)
	if err != nil {
		return err
	}
	kept := claims{Version: project.LocalVersion, Workflows: map[string]map[string]taskplan.Claim{}}
	maps.Copy(kept.Workflows, held.Workflows)
	if kept.Workflows[workflowID] == nil {
		kept.Workflows[workflowID] = map[string]taskplan.Claim{}
	}
	kept.Workflows[workflowID][taskID] = claim

	now := p.Now()
	for id, byTask := range kept.Workflows {
		maps.DeleteFunc(byTask, func(_ string, c taskplan.Claim) bool { return !c.Until.After(now) })
		if len(byTask) == 0 {
			delete(kept.Workflows, id)
		}
	}
	return p.Store.WriteJSON(claimsFile, kept)
}
