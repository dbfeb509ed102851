package workflow

import (
	"strings"
	"testing"
	"time"
)

func TestGrantStatus(t *testing.T) {
	now := time.Unix(100, 0)
	soon := now.Add(time.Millisecond)
	tests := []struct {
		expires, revoked time.Time
		want             string
	}{
		{want: "active"},
		{expires: soon, want: "active"},
		{revoked: soon, want: "active"},
		{expires: now, want: "expired"},
		{revoked: now, want: "revoked"},
		{expires: now, revoked: now, want: "revoked"},
	}
	for _, test := range tests {
		grant := Grant{Granted: Granted{ExpiresAt: test.expires}, RevokedAt: test.revoked}
		if got := grant.Status(now); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestGrantRefusal(t *testing.T) {
	now := time.Unix(100, 0)
	contract := Contract{ID: "M2", Objective: "add refunds", Actions: []string{"execute"}}
	// Each edit spoils a covered workflow in one way, and is listed under a part of the refusal.
	edits := map[string]func(*Grant, *State){
		"":                      func(*Grant, *State) {},
		"is expired":            func(g *Grant, _ *State) { g.ExpiresAt = now },
		"is revoked":            func(g *Grant, _ *State) { g.RevokedAt = now },
		"the action execute":    func(g *Grant, _ *State) { g.Actions = []string{"advance"} },
		"the action advance":    func(g *Grant, _ *State) { g.Actions = []string{"execute"} },
		"past the grant's stop": func(g *Grant, _ *State) { g.StopAfter = "M1" },
		"without contracts":     func(g *Grant, _ *State) { g.Contracts = nil },
		"budget of 1":           func(g *Grant, _ *State) { g.MaxWorkflows = 1 },
		"names no milestone":    func(_ *Grant, w *State) { w.Milestone = "" },
		"not in the grant":      func(_ *Grant, w *State) { w.Milestone = "M3" },
		"the contract for M2":   func(_ *Grant, w *State) { w.Kind = "plan-phase" },
		"contract digest":       func(_ *Grant, w *State) { w.ContractDigest = "0" },
		"exact objective":       func(_ *Grant, w *State) { w.Request = "add more" },
	}
	for want, edit := range edits {
		grant := &Grant{Granted: Granted{
			Milestones: []string{"M1", "M2"},
			Actions:    Actions(),
			Contracts:  []PinnedContract{{Contract: contract}},
			StopAfter:  "M2",
		}}
		state := &State{Started: Started{
			Kind:           "execute-phase",
			Request:        contract.Objective,
			Milestone:      contract.ID,
			ContractDigest: contract.Digest(),
		}}
		edit(grant, state)
		got := grant.Refusal(state, []*State{{Started: Started{Covered: true}}}, now)
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
