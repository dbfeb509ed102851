// Package logbook is the record of each zl drive: its terms, its pieces of work and their rounds.
// It stays in the checkout from which the drive was started, and is never committed.
package logbook

import (
	"slices"
	"time"

	"github.com/zl/zl/workflow"
)

// Status is where a drive, or a part of one, stands.
type Status string

// The statuses. A drive ends with one of the last four.
const (
	Waiting     Status = "waiting"
	Running     Status = "running"
	Interrupted Status = "interrupted"
	Ready       Status = "ready"
	Blocked     Status = "blocked"
	Stuck       Status = "stuck"
	Spent       Status = "spent"
)

// Drive is one zl drive, with every time that it was resumed.
type Drive struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	// Ended is zero while the drive runs, and after it was cut short.
	Ended time.Time `json:"ended,omitzero"`
	// Base is the commit that the work starts from.
	Base string `json:"base"`
	// Either Grant or Asked authorizes the work.
	Grant string            `json:"grant,omitempty"`
	Asked *workflow.Consent `json:"asked,omitempty"`
	Terms Terms             `json:"terms"`
	// Used is what counts against the terms. It starts from nothing when a drive that had ended is resumed.
	Used   Usage    `json:"used"`
	Pieces []*Piece `json:"pieces"`
}

// Terms say who works, and within which limits.
type Terms struct {
	// Clients holds the agent, and then its fallbacks.
	Clients       []Client `json:"clients"`
	AllowCommands []string `json:"allowCommands,omitempty"`
	// MaxRounds and RoundTime hold for each lane. The other limits hold for the whole drive.
	MaxRounds int           `json:"maxRounds"`
	RoundTime time.Duration `json:"roundTime"`
	MaxTime   time.Duration `json:"maxTime"`
	MaxTokens int64         `json:"maxTokens,omitempty"`
	MaxCost   float64       `json:"maxCost,omitempty"`
	Jobs      int           `json:"jobs"`
	Attempts  int           `json:"attempts"`
}

// Client is a runtime with further arguments, or a shell command.
type Client struct {
	Runtime string   `json:"runtime,omitempty"`
	Args    []string `json:"args,omitempty"`
	Command string   `json:"command,omitempty"`
}

// Usage is what some work took. Tokens and Cost, in US dollars, are as the client reported them.
type Usage struct {
	DurationMS int64   `json:"durationMs"`
	Tokens     int64   `json:"tokens"`
	Cost       float64 `json:"cost"`
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{DurationMS: u.DurationMS + other.DurationMS, Tokens: u.Tokens + other.Tokens, Cost: u.Cost + other.Cost}
}

// Piece is what the user accepts or rejects as one: the request, or one milestone.
type Piece struct {
	Milestone string   `json:"milestone,omitempty"`
	Request   string   `json:"request"`
	Kind      string   `json:"kind"`
	Intent    string   `json:"intent,omitempty"`
	Allow     []string `json:"allow,omitempty"`
	// Plan is the text of a plan that the user brought.
	Plan string `json:"plan,omitempty"`
	// Needs names the milestones that must be ready first, and After the one whose branch this one starts from.
	Needs []string `json:"needs,omitempty"`
	After string   `json:"after,omitempty"`
	// Attempts is empty until the piece is begun. Best is the place of the one that is kept.
	Attempts []*Lane `json:"attempts,omitempty"`
	Best     int     `json:"best"`
	Chosen   bool    `json:"chosen,omitempty"`
	Review   Review  `json:"review,omitempty"`
}

// Review is the user's answer to a piece.
type Review string

// The answers.
const (
	Accepted Review = "accepted"
	Rejected Review = "rejected"
)

// Lane is a series of rounds in one worktree: an attempt at a piece, or one task of that attempt's plan.
type Lane struct {
	// Name is unique in the repository. It names the lane's branch and its files.
	Name     string `json:"name"`
	Attempt  int    `json:"attempt"`
	Task     string `json:"task,omitempty"`
	Workflow string `json:"workflow"`
	// Begun says that the workflow's record exists, and that the logbook has a copy.
	Begun bool `json:"begun,omitempty"`
	// Base is where the lane starts. Each round replaces Commit by another on Parent.
	Base   string `json:"base"`
	Parent string `json:"parent"`
	Commit string `json:"commit"`
	// Worktree is empty once it is removed. Furnished says that it has all that it needs.
	Worktree  string `json:"worktree,omitempty"`
	Furnished bool   `json:"furnished,omitempty"`

	Status Status `json:"status"`
	// Reason says why the lane ended unready, and Answer is the user's reply to that.
	Reason  string  `json:"reason,omitempty"`
	Answer  string  `json:"answer,omitempty"`
	Verdict Verdict `json:"verdict"`

	Rounds []*Round `json:"rounds,omitempty"`
	// CountsFrom is the place of the first round that counts against the terms.
	CountsFrom int `json:"countsFrom,omitempty"`
	// OwesRound says that the agent has not finished, so that passing gates do not make the work ready.
	OwesRound bool `json:"owesRound,omitempty"`

	Tasks []*Lane `json:"tasks,omitempty"`
	// Merged says that a task's change is in its attempt.
	Merged bool `json:"merged,omitempty"`
}

// Branch is where the lane's work is committed.
func (l *Lane) Branch() string { return "zl/" + l.Name }

// WithTasks lists the lane and those of its tasks.
func (l *Lane) WithTasks() []*Lane { return append([]*Lane{l}, l.Tasks...) }

// Counted returns the rounds that count against the terms, however they ended.
func (l *Lane) Counted() []*Round { return l.Rounds[l.CountsFrom:] }

// Verdict is what zl last found in a lane.
type Verdict struct {
	// Lines is the brief verdict.
	Lines []string `json:"lines,omitempty"`
	Gates []Gate   `json:"gates,omitempty"`
	// Doubts ranks attempts: what counts against the work, the gravest first.
	Doubts []int `json:"doubts,omitempty"`
}

// Gate is how one gate stood.
type Gate struct {
	ID       string `json:"id"`
	State    string `json:"state"`
	Blocking bool   `json:"blocking,omitempty"`
}

// Round is one start of a client.
type Round struct {
	Started time.Time `json:"started"`
	Client  string    `json:"client"`
	End     End       `json:"end"`
	Usage
	// Log is the file with the prompt and the client's output.
	Log string `json:"log"`
	// Tree and Failure are digests of what zl found afterwards. Tree is empty until then.
	Tree    string `json:"tree,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// End is how a client ended.
type End string

// Only a Finished round counts as one.
const (
	Finished End = "finished"
	Crashed  End = "crashed"
	Hung     End = "hung"
	CutShort End = "cut-short"
)

// OnlyFinished drops the rounds in which the client did not end by itself and well.
func OnlyFinished(rounds []*Round) []*Round {
	return slices.DeleteFunc(slices.Clone(rounds), func(round *Round) bool { return round.End != Finished })
}

// Lane returns the attempt that stands for the piece, or nil if none was begun.
func (p *Piece) Lane() *Lane {
	if len(p.Attempts) == 0 {
		return nil
	}
	return p.Attempts[p.Best]
}

// Status is where the piece stands.
func (p *Piece) Status() Status {
	switch {
	case p.Lane() == nil:
		return Waiting
	case !p.Chosen:
		return Running
	}
	return p.Lane().Status
}

// Lanes lists every attempt and every task.
func (p *Piece) Lanes() []*Lane {
	var lanes []*Lane
	for _, attempt := range p.Attempts {
		lanes = append(lanes, attempt.WithTasks()...)
	}
	return lanes
}

// Piece returns a milestone's piece, or nil if the drive has none for it.
func (d *Drive) Piece(milestone string) *Piece {
	at := slices.IndexFunc(d.Pieces, func(p *Piece) bool { return milestone != "" && p.Milestone == milestone })
	if at < 0 {
		return nil
	}
	return d.Pieces[at]
}

// Beneath lists the pieces whose work a piece's branch holds too, the nearest first.
func (d *Drive) Beneath(piece *Piece) []*Piece {
	var beneath []*Piece
	for next := d.Piece(piece.After); next != nil && !slices.Contains(beneath, next); next = d.Piece(next.After) {
		beneath = append(beneath, next)
	}
	return beneath
}
