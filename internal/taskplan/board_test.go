package taskplan

import (
	"testing"
	"time"
)

func TestATasksState(t *testing.T) {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	later := now.Add(time.Minute)
	plan := Plan{{ID: "task", Needs: []string{"need"}}, {ID: "need"}}
	tests := map[string]struct {
		finished     map[string]bool
		claimedUntil time.Time
		want         string
	}{
		"its need is open":        {want: Waiting},
		"its need is open again":  {claimedUntil: later, want: Waiting},
		"its need is done":        {finished: map[string]bool{"need": true}, want: Ready},
		"its claim holds":         {finished: map[string]bool{"need": true}, claimedUntil: later, want: Claimed},
		"its claim ends just now": {finished: map[string]bool{"need": true}, claimedUntil: now, want: Ready},
		"it is done and claimed":  {finished: map[string]bool{"task": true}, claimedUntil: later, want: Done},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			claims := map[string]Claim{"task": {Agent: "a", Until: test.claimedUntil}}
			if got := plan.Board(test.finished, claims, now)[0].State; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
