package drive

import (
	"time"

	"github.com/zl/zl/internal/agent/drive/logbook"
)

// EventType says what happened.
type EventType string

// The types of event.
const (
	DriveStarted EventType = "drive-started"
	RoundStarted EventType = "round-started"
	ClientEnded  EventType = "client-ended"
	Checked      EventType = "checked"
	TaskMerged   EventType = "task-merged"
	LaneEnded    EventType = "work-ended"
	Noted        EventType = "note"
	DriveEnded   EventType = "drive-ended"
)

// Event is one line of zl drive --events.
type Event struct {
	Type  EventType `json:"type"`
	At    time.Time `json:"at"`
	Drive string    `json:"drive"`

	Milestone string `json:"milestone,omitempty"`
	// Attempt is set only if there are several.
	Attempt int    `json:"attempt,omitempty"`
	Task    string `json:"task,omitempty"`
	Round   int    `json:"round,omitempty"`
	Branch  string `json:"branch,omitempty"`

	// Message says in one line what happened.
	Message string          `json:"message,omitempty"`
	Status  logbook.Status  `json:"status,omitempty"`
	End     logbook.End     `json:"end,omitempty"`
	Usage   *logbook.Usage  `json:"usage,omitempty"`
	Report  *logbook.Report `json:"report,omitempty"`
}

func (d *driver) tell(event Event) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	event.At = d.home.Now()
	event.Drive = d.book.ID
	if d.observe != nil {
		d.observe(event)
	}
}

func (w *workplace) tell(event Event) {
	event.Milestone = w.piece.Milestone
	if len(w.piece.Attempts) > 1 {
		event.Attempt = w.lane.Attempt
	}
	event.Task = w.lane.Task
	event.Branch = w.lane.Branch()
	w.driver.tell(event)
}
