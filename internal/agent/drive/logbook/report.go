package logbook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// Report is a drive as the terminal, --json and the cockpit show it.
type Report struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	Status  Status    `json:"status"`
	// Branch is that of the last piece that is ready, or else of the first.
	Branch string `json:"branch"`
	Effort
	Pieces []PieceReport `json:"pieces"`
}

// Effort is what some work took, in all its attempts and tasks.
type Effort struct {
	Rounds int `json:"rounds"`
	// Crashes counts the starts of a client that are not rounds, because it crashed or hung.
	Crashes int `json:"crashes"`
	Usage
}

// PieceReport is one piece of a Report.
type PieceReport struct {
	Milestone string `json:"milestone,omitempty"`
	Request   string `json:"request"`
	Status    Status `json:"status"`
	Branch    string `json:"branch,omitempty"`
	Workflow  string `json:"workflow,omitempty"`
	// Reason is the question that waits for the user, or says why else the piece is not ready.
	Reason  string   `json:"reason,omitempty"`
	Verdict []string `json:"verdict,omitempty"`
	Review  Review   `json:"review,omitempty"`
	// Worktree is set while one holds work that the branch may lack.
	Worktree string `json:"worktree,omitempty"`
	// Log is that of the latest round.
	Log string `json:"log,omitempty"`
	Effort
}

// ReportOn is Report for a drive that another process may be running.
func ReportOn(ctx context.Context, p *project.Project, d *Drive) Report {
	if d.Ended.IsZero() && isRunning(ctx, p, d.ID) {
		return d.report(Running)
	}
	return d.Report()
}

// Report sums up a drive that is not running.
func (d *Drive) Report() Report { return d.report(Interrupted) }

// report shows work that has not ended as unfinished.
func (d *Drive) report(unfinished Status) Report {
	report := Report{ID: d.ID, Started: d.Started, Status: Ready}
	bestToWorst := []Status{Ready, Waiting, Spent, Stuck, Blocked}
	for _, piece := range d.Pieces {
		shown := d.reportPiece(piece)
		if shown.Status == Running {
			shown.Status = unfinished
		}
		report.Pieces = append(report.Pieces, shown)
		report.Effort = report.plus(shown.Effort)
		if shown.Status == Ready || report.Branch == "" {
			report.Branch = shown.Branch
		}
		if slices.Index(bestToWorst, shown.Status) > slices.Index(bestToWorst, report.Status) {
			report.Status = shown.Status
		}
	}
	switch {
	case d.Ended.IsZero():
		report.Status = unfinished
	case report.Status == Waiting && d.Exhausted() != "":
		report.Status = Spent
	case report.Status == Waiting:
		report.Status = Blocked
	}
	return report
}

func (d *Drive) reportPiece(piece *Piece) PieceReport {
	shown := PieceReport{Milestone: piece.Milestone, Request: piece.Request, Status: piece.Status(), Review: piece.Review}
	lane := piece.Lane()
	if lane == nil {
		shown.Reason = d.whyWaiting(piece)
		return shown
	}
	shown.Branch = lane.Branch()
	shown.Workflow = lane.Workflow
	shown.Reason = lane.Reason
	shown.Verdict = lane.Verdict.Lines
	shown.Worktree = lane.Worktree
	for _, lane := range piece.Lanes() {
		for _, round := range lane.Rounds {
			shown.Effort = shown.plus(effortOf(round))
		}
	}
	if len(lane.Rounds) > 0 {
		shown.Log = lane.Rounds[len(lane.Rounds)-1].Log
	}
	return shown
}

func (d *Drive) whyWaiting(piece *Piece) string {
	if unready := d.UnreadyNeeds(piece); len(unready) > 0 {
		return "it needs " + text.Some(unready)
	}
	if d.Ended.IsZero() {
		return "its turn has not come"
	}
	return cmp.Or(d.Exhausted(), "no one branch holds all that it needs; merge "+text.Some(piece.Needs)+", and drive again")
}

// UnreadyNeeds lists the milestones that hold a piece back.
func (d *Drive) UnreadyNeeds(piece *Piece) []string {
	return slices.DeleteFunc(slices.Clone(piece.Needs), func(need string) bool {
		needed := d.Piece(need)
		return needed == nil || needed.Status() == Ready && needed.Review != Rejected
	})
}

// Exhausted names the limit that the whole drive has reached, or returns "".
func (d *Drive) Exhausted() string {
	terms := d.Terms
	switch {
	case d.Used.DurationMS >= terms.MaxTime.Milliseconds():
		return fmt.Sprintf("--max-time %v is reached", terms.MaxTime)
	case terms.MaxTokens > 0 && d.Used.Tokens >= terms.MaxTokens:
		return fmt.Sprintf("--max-tokens %d is reached", terms.MaxTokens)
	case terms.MaxCost > 0 && d.Used.Cost >= terms.MaxCost:
		return fmt.Sprintf("--max-cost %v is reached", terms.MaxCost)
	}
	return ""
}

func effortOf(round *Round) Effort {
	effort := Effort{Usage: round.Usage}
	switch round.End {
	case Finished:
		effort.Rounds = 1
	case Crashed, Hung:
		effort.Crashes = 1
	}
	return effort
}

func (e Effort) plus(other Effort) Effort {
	return Effort{Rounds: e.Rounds + other.Rounds, Crashes: e.Crashes + other.Crashes, Usage: e.Plus(other.Usage)}
}

// Summary words the effort. It leaves out what no client reported.
func (e Effort) Summary() string {
	parts := []string{text.Count(e.Rounds, "round")}
	if e.Crashes > 0 {
		parts = append(parts, text.Count(e.Crashes, "failed start"))
	}
	parts = append(parts, (time.Duration(e.DurationMS) * time.Millisecond).Round(time.Second).String())
	if e.Tokens > 0 {
		parts = append(parts, text.Count(int(e.Tokens), "token"))
	}
	if e.Cost > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", e.Cost))
	}
	return strings.Join(parts, ", ")
}

// Title names the piece in a line.
func (r PieceReport) Title() string {
	const longestRequest = 120
	return strings.TrimSpace(r.Milestone + " " + text.Clip(text.Line(r.Request), longestRequest))
}

// Next is the step that the user can take, or "".
func (r Report) Next() string {
	has := func(status Status) bool {
		return slices.ContainsFunc(r.Pieces, func(piece PieceReport) bool { return piece.Status == status && piece.Review == "" })
	}
	switch {
	case r.Status == Running:
		return ""
	case r.Status == Interrupted:
		return "zl drive --resume --id " + r.ID
	case has(Ready):
		return "zl drive review --id " + r.ID
	case has(Blocked):
		return "zl drive --resume --id " + r.ID + ` "YOUR ANSWER"`
	case has(Stuck):
		return "zl drive --resume --id " + r.ID + ` "A HINT"`
	case has(Spent), r.Status == Spent && has(Waiting):
		return "zl drive --resume --id " + r.ID
	}
	return ""
}
