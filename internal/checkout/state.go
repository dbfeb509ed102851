// Package checkout keeps what one checkout knows and no other does: which workflow is active
// on each branch, and which grant was last given here. None of it is committed.
package checkout

import (
	"context"
	"maps"
	"slices"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const stateFile = planning.LocalDir + "/checkout.json"

// State is the stored form.
type State struct {
	Version int `json:"version"`
	// Branches holds each branch's active or last workflow. A detached HEAD has the empty name.
	Branches map[string]Pointer `json:"branches"`
	// Last and Completed are the workflows last begun and last completed here, on any branch.
	Last      string `json:"last,omitempty"`
	Completed string `json:"completed,omitempty"`
	// Grant is the one last given here.
	Grant string `json:"grant,omitempty"`
	// Parked lists the workflows that are set aside, the latest last.
	Parked []Parked `json:"parked,omitempty"`
}

// Pointer ties a workflow to a branch.
type Pointer struct {
	Workflow string `json:"workflow"`
	// Older lists the branches that existed at the time. The workflow follows any other.
	Older []string `json:"older,omitempty"`
	// Start outlives the workflow's folder until it ends, so that deleting the folder hides nothing.
	Start *workflow.Started `json:"start,omitempty"`
}

// Read returns the checkout's state, which is empty if there is none yet.
func Read(p *project.Project) (State, error) {
	state := State{Version: project.LocalVersion, Branches: map[string]Pointer{}}
	if err := p.ReadLocal(stateFile, &state); err != nil {
		return State{}, err
	}
	if state.Branches == nil {
		state.Branches = map[string]Pointer{}
	}
	return state, nil
}

// Edit changes the checkout's state. The caller holds the write lock.
func Edit(p *project.Project, edit func(*State)) error {
	state, err := Read(p)
	if err != nil {
		return err
	}
	edit(&state)
	return p.Store.WriteJSON(stateFile, state)
}

// Activate makes w this branch's workflow, and no other's. The caller holds the write lock.
func Activate(ctx context.Context, p *project.Project, w *workflow.Workflow) error {
	state, err := Read(p)
	if err != nil {
		return err
	}
	branch := state.home(w.ID, p.Repo.Branch)
	state.Parked = state.withoutParked(w.ID)
	pointer := state.Branches[branch]
	if pointer.Workflow != w.ID {
		existing, err := p.Repo.History().Branches(ctx)
		if err != nil {
			return err
		}
		pointer = Pointer{Workflow: w.ID, Older: existing}
		maps.DeleteFunc(state.Branches, func(branch string, other Pointer) bool {
			branchIsGone := branch != "" && !slices.Contains(existing, branch)
			return other.Workflow == w.ID || branchIsGone && other.Start == nil
		})
	}
	pointer.Start = nil
	if !w.Ended() {
		pointer.Start = &w.Started
	}
	state.Branches[branch] = pointer
	state.Last = w.ID
	return p.Store.WriteJSON(stateFile, state)
}

// home returns the branch that a workflow is to belong to. A look at a detached HEAD does not take it from its own.
func (s State) home(id, present string) string {
	for branch, pointer := range s.Branches {
		if present == "" && pointer.Workflow == id {
			return branch
		}
	}
	return present
}

// Reset forgets all that the checkout knew, and gives it one workflow and one grant. The caller holds the write lock.
func Reset(ctx context.Context, p *project.Project, w *workflow.Workflow, grant string) error {
	if err := p.Store.WriteJSON(stateFile, State{Version: project.LocalVersion, Grant: grant}); err != nil {
		return err
	}
	return Activate(ctx, p, w)
}
