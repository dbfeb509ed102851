package taskplan

import (
	"slices"
	"time"
)

// Claim keeps other agents off a task for a while.
type Claim struct {
	Agent string    `json:"agent"`
	Until time.Time `json:"until"`
}

// The states of a task.
const (
	Waiting = "waiting"
	Ready   = "ready"
	Claimed = "claimed"
	Done    = "done"
)

// Standing is a task with its state.
type Standing struct {
	Task
	State string `json:"state"`
	// Claim is set while the task is claimed. WaitsFor lists its needs that are not done.
	Claim    *Claim   `json:"claim,omitempty"`
	WaitsFor []string `json:"waitsFor,omitempty"`
}

// Board is where every task of a plan stands.
type Board []Standing

// Board applies what is finished and what is claimed.
func (p Plan) Board(finished map[string]bool, claims map[string]Claim, at time.Time) Board {
	board := Board{}
	for _, task := range p {
		s := Standing{Task: task, State: Ready, WaitsFor: slices.DeleteFunc(slices.Clone(task.Needs), func(need string) bool { return finished[need] })}
		switch claim := claims[task.ID]; {
		case finished[task.ID]:
			s.State, s.WaitsFor = Done, nil
		case len(s.WaitsFor) > 0:
			s.State = Waiting
		case claim.Until.After(at):
			s.State, s.Claim = Claimed, &claim
		}
		board = append(board, s)
	}
	return board
}

// In returns the tasks in any of the states.
func (b Board) In(states ...string) Board {
	return slices.DeleteFunc(append(Board{}, b...), func(s Standing) bool { return !slices.Contains(states, s.State) })
}

// IDs lists the tasks' ids.
func (b Board) IDs() (ids []string) {
	for _, s := range b {
		ids = append(ids, s.ID)
	}
	return ids
}

func (s Standing) String() string {
	line := s.ID + " " + s.State
	if s.Claim != nil {
		line += " by " + s.Claim.Agent + " until " + s.Claim.Until.Format(time.RFC3339)
	}
	if s.Title != "" {
		line += ": " + s.Title
	}
	return line
}
