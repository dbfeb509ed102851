package workflow

import (
	"slices"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/policy"
)

// Event is something that happened in a workflow. Its JSON form is the data of a ledger line.
type Event interface {
	eventType() string
	apply(*State)
}

// EventTypes returns an empty event of each type, by its name in a ledger.
func EventTypes() map[string]Event {
	events := []Event{
		&Started{}, &Seen{}, &seenAgain{}, &Blocked{}, &Resumed{}, &Abandoned{}, &Completed{},
		&Amended{}, &Decided{}, &Accepted{}, &Waived{}, &Allowed{},
		&Marked{}, &Ran{}, &Replayed{}, &Measured{}, &Mutated{}, &Recorded{}, &Traced{}, &Mapped{}, &TaskDone{},
	}
	types := make(map[string]Event, len(events))
	for _, event := range events {
		types[event.eventType()] = event
	}
	return types
}

// Base is the content that a workflow's change is measured from.
type Base struct {
	Commit string `json:"commit"`
	// Overlay lists where the base differs from that commit.
	Overlay []git.File `json:"overlay,omitempty"`
	// Head is the commit that was checked out at the start.
	Head        string `json:"head"`
	Fingerprint string `json:"fingerprint"`
}

// Started opens a workflow.
type Started struct {
	Kind         string   `json:"kind"`
	Request      string   `json:"request"`
	Intent       string   `json:"intent"`
	Branch       string   `json:"branch"`
	Allow        []string `json:"allow,omitempty"`
	Requirements []string `json:"requirements,omitempty"`
	Writebacks   []string `json:"writebacks,omitempty"`

	Milestone      string `json:"milestone,omitempty"`
	Grant          string `json:"grant,omitempty"`
	ContractDigest string `json:"contractDigest,omitempty"`
	// Covered says that the grant covered the workflow at its start, so that it counts against the budget.
	Covered bool `json:"covered,omitempty"`

	Base Base `json:"base"`
	// Exempt lists the files that were dirty before the workflow.
	Exempt []git.File `json:"exempt,omitempty"`
	// Leftovers lists what earlier workflows' runs left behind.
	Leftovers []git.File      `json:"leftovers,omitempty"`
	Policy    policy.Baseline `json:"policy"`
	Surveyed  bool            `json:"surveyed"`
	// Migrated says that the workflow began under Zhulong.
	Migrated bool `json:"migrated,omitempty"`
	// Inherits names the unfinished workflow whose changes this one was begun over.
	Inherits string `json:"inherits,omitempty"`

	Authorization *Consent `json:"authorization,omitempty"`
	// AcceptedInAdvance holds for whatever the result will be.
	AcceptedInAdvance *Consent `json:"acceptedInAdvance,omitempty"`
	// Fresh is the user's consent not to inherit.
	Fresh *Consent `json:"fresh,omitempty"`
}

func (*Started) eventType() string { return "started" }
func (e *Started) apply(s *State) {
	s.Started = *e
	s.Origin = e
	s.Status = Running
	s.CreatedAt = s.UpdatedAt
	s.DeclaredChecks = len(e.Policy.Settings.Checks) > 0
}

// Seen records the change as it stood. The events that follow are about that change.
type Seen struct {
	Base Base `json:"base"`
	// Policy is set when merging the default branch brought in another policy.
	Policy      *policy.Baseline `json:"policy,omitempty"`
	Fingerprint string           `json:"fingerprint"`
	Change      []git.Change     `json:"change"`
	// Above is the change to files above a project in a subfolder. Its paths start with "../".
	Above []git.Change `json:"above,omitempty"`
	// Generated lists the changed paths that are zl's own doing.
	Generated []string `json:"generated,omitempty"`
	// TestSupport lists the changed paths that are test code by their use, and not by their name.
	TestSupport []string `json:"test_support,omitempty"`
	// Large says that the change is past workflow.small_change_lines.
	Large bool `json:"large,omitempty"`
}

func (*Seen) eventType() string { return "seen" }
func (e *Seen) apply(s *State) {
	s.Seen = e
	s.Base = e.Base
	s.SeenAt = s.UpdatedAt
	if e.Policy != nil {
		s.Policy = *e.Policy
		s.DeclaredChecks = s.DeclaredChecks || len(e.Policy.Settings.Checks) > 0
	}
}

// Blocked is an honest stop. The workflow's limits stay in force.
type Blocked struct {
	Reason string `json:"reason"`
}

func (*Blocked) eventType() string { return "blocked" }
func (e *Blocked) apply(s *State) {
	s.Status = Stopped
	s.Reason = e.Reason
}

// Resumed takes a blocked workflow up again.
type Resumed struct{}

func (*Resumed) eventType() string { return "resumed" }
func (*Resumed) apply(s *State)    { s.resume() }

// Abandoned ends a workflow unfinished.
type Abandoned struct {
	Reason string `json:"reason,omitempty"`
	// PolicyDrifted says that the policy was no longer what it had been at the start.
	PolicyDrifted bool    `json:"policyDrifted,omitempty"`
	Consent       Consent `json:"consent"`
}

func (*Abandoned) eventType() string { return "abandoned" }
func (e *Abandoned) apply(s *State) {
	s.Status = Dropped
	s.Reason = e.Reason
	s.Abandonment = e
}

// Completed ends a workflow whose gates let it.
type Completed struct {
	// Policy is the policy that it was judged by.
	Policy policy.Snapshot `json:"policy"`
	// Contents holds the fingerprint of each check's paths.
	Contents map[string]string `json:"contents,omitempty"`
	// Uncommitted is the part of its result that HEAD lacked. The next workflow's base includes it.
	Uncommitted []git.Change `json:"uncommitted,omitempty"`
	// Risks holds the line of each gate that did not pass outright.
	Risks []string `json:"risks,omitempty"`
	// PendingTests names the findings of the tests gate that were left for the user to review.
	PendingTests []string `json:"pendingTests,omitempty"`
}

func (*Completed) eventType() string { return "completed" }
func (e *Completed) apply(s *State) {
	s.Status = Complete
	s.Completion = e
	s.CompletedAt = s.UpdatedAt
}

// union appends the items of more that are new, without writing to the array behind have.
func union[T comparable](have, more []T) []T {
	seen := make(map[T]bool, len(have))
	for _, item := range have {
		seen[item] = true
	}
	have = slices.Clip(have)
	for _, item := range more {
		if !seen[item] {
			seen[item] = true
			have = append(have, item)
		}
	}
	return have
}
