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
	// Claim is set while the task is claimed.
	Claim *Claim `json:"claim,omitempty"`
	// WaitsFor lists its needs that are not done.
	WaitsFor []string `json:"waitsFor,omitempty"`
}

// Board is where every task of a plan stands.
type Board []Standing

// Board applies what is finished and what is claimed at a time.
func (p Plan) Board(finished map[string]bool, claims map[string]Claim, at time.Time) Board {
	board := Board{}
	for _, task := range p {
		board = append(board, task.standing(finished, claims[task.ID], at))
	}
	return board
}

func (t Task) standing(finished map[string]bool, claim Claim, at time.Time) Standing {
	if finished[t.ID] {
		return Standing{Task: t, State: Done}
	}
	open := slices.DeleteFunc(slices.Clone(t.Needs), func(need string) bool { return finished[need] })
	if len(open) > 0 {
		return Standing{Task: t, State: Waiting, WaitsFor: open}
	}
	if claim.Until.After(at) {
		return Standing{Task: t, State: Claimed, Claim: &claim}
	}
	return Standing{Task: t, State: Ready}
}

// In returns the tasks in any of the states.
func (b Board) In(states ...string) Board {
	return slices.DeleteFunc(append(Board{}, b...), func(s Standing) bool { return !slices.Contains(states, s.State) })
}

// IDs lists the tasks' ids.
func (b Board) IDs() []string {
	var ids []string
	for _, s := range b {
		ids = append(ids, s.ID)
	}
	return ids
}

// String is the task on one line.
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
