package workflow

import (
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/trace"
)

// Event is something that happened in a workflow. Its JSON form is the data of a ledger line.
type Event interface {
	eventType() string
	apply(*State)
}

// EventTypes returns an empty event of each type, by its name in a ledger.
func EventTypes() map[string]Event {
	types := map[string]Event{}
	for _, event := range []Event{&Started{}, &Seen{}, &Amended{}, &Marked{}, &Decided{}, &Accepted{}, &Waived{}, &Allowed{},
		&Ran{}, &Replayed{}, &Recorded{}, &Traced{}, &Mapped{}, &TaskDone{}, &Blocked{}, &Resumed{}, &Abandoned{}, &Completed{}} {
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
	s.Started, s.Origin, s.Status, s.CreatedAt = *e, e, Running, s.UpdatedAt
	s.DeclaredChecks = len(e.Policy.Settings.Checks) > 0
}

// Seen records the change as it stood. The events that follow are about that change.
type Seen struct {
	Base Base `json:"base"`
	// Policy is set when merging the default branch brought in another policy.
	Policy      *policy.Baseline `json:"policy,omitempty"`
	Fingerprint string           `json:"fingerprint"`
	Change      []git.Change     `json:"change"`
	// Generated lists the changed paths that are zl's own doing.
	Generated []string `json:"generated,omitempty"`
	// TestSupport lists the changed paths that are test code by their use, and not by their name.
	TestSupport []string `json:"test_support,omitempty"`
	// Large says that the change is past workflow.small_change_lines.
	Large bool `json:"large,omitempty"`
}

func (*Seen) eventType() string { return "seen" }
func (e *Seen) apply(s *State) {
	s.Seen, s.Base, s.SeenAt = e, e.Base, s.UpdatedAt
	if e.Policy != nil {
		s.Policy = *e.Policy
		s.DeclaredChecks = s.DeclaredChecks || len(e.Policy.Settings.Checks) > 0
	}
}

// Amended widens a workflow, or gives it the authorization that it lacked.
type Amended struct {
	Intent  string   `json:"intent,omitempty"`
	Allow   []string `json:"allow,omitempty"`
	Consent Consent  `json:"consent"`
}

func (*Amended) eventType() string { return "amended" }
func (e *Amended) apply(s *State) {
	if e.Intent != "" {
		s.Intent = e.Intent
	}
	s.Allow, s.Authorization = union(s.Allow, e.Allow), &e.Consent
	s.resume()
}

// Marked pins an authored file as the plan, implementation or verification.
type Marked struct {
	Gate   string `json:"gate"`
	Path   string `json:"path"`
	Digest string `json:"digest"`
	// Citations pins the lines of documents that the file points to.
	Citations []trace.Citation `json:"citations,omitempty"`
}

func (*Marked) eventType() string { return "marked" }
func (e *Marked) apply(s *State) {
	// Marking the same text again must not pin its citations anew.
	if old := s.Marks[e.Gate]; old.Digest != e.Digest {
		s.cited = append(slices.DeleteFunc(slices.Clone(s.cited), func(c trace.Citation) bool { return slices.Contains(old.Citations, c) }), e.Citations...)
		s.Marks[e.Gate] = *e
	} else {
		s.Marks[e.Gate] = Marked{e.Gate, e.Path, e.Digest, old.Citations}
	}
	s.resume()
}

// Decided is the decision record.
type Decided struct {
	Confirmed                []string `json:"confirmed"`
	Assumptions              []string `json:"assumptions"`
	Contradictions           []string `json:"contradictions"`
	OpenQuestions            []string `json:"openQuestions"`
	MaterialDecisionRequired bool     `json:"materialDecisionRequired"`
}

func (*Decided) eventType() string { return "decided" }
func (e *Decided) apply(s *State)  { s.Decisions = e }

// Unsettled reports whether the record holds anything that waits for the user.
func (e *Decided) Unsettled() bool {
	return e != nil && (len(e.Contradictions)+len(e.OpenQuestions) > 0 || e.MaterialDecisionRequired)
}

// Accepted is the user's yes to a result.
type Accepted struct {
	// Change is a digest of the change that was accepted.
	Change string `json:"change"`
	// Authored holds the digests of the files that were marked at the time, by gate.
	Authored map[string]string `json:"authored,omitempty"`
	Consent  Consent           `json:"consent"`
}

func (*Accepted) eventType() string { return "accepted" }
func (e *Accepted) apply(s *State)  { s.Acceptances = append(s.Acceptances, *e); s.resume() }

// Waived is the user's leave to go on despite the findings of a gate.
type Waived struct {
	Gate     string   `json:"gate"`
	Reason   string   `json:"reason"`
	Change   string   `json:"change"`
	Findings []string `json:"findings"`
	Consent  Consent  `json:"consent"`
}

func (*Waived) eventType() string { return "waived" }
func (e *Waived) apply(s *State)  { s.Waivers = append(s.Waivers, *e); s.resume() }

// Allowed adds one permission for one workflow.
type Allowed struct {
	Permission string `json:"permission"`
	// Workflow is set in a grant's ledger, for a workflow that is already complete.
	Workflow string  `json:"workflow,omitempty"`
	Consent  Consent `json:"consent"`
}

func (*Allowed) eventType() string { return "allowed" }
func (e *Allowed) apply(s *State)  { s.Permissions = append(s.Permissions, *e) }

// Ran records a run that zl observed.
type Ran struct{ evidence.Run }

func (*Ran) eventType() string { return "ran" }
func (e *Ran) apply(s *State) {
	s.Runs, s.Leftovers = append(s.Runs, e.Run), union(s.Leftovers, e.Leftovers)
	s.resume()
}

// Replayed records a replay.
type Replayed struct{ evidence.Replay }

func (*Replayed) eventType() string { return "replayed" }
func (e *Replayed) apply(s *State)  { s.Replays = append(s.Replays, e.Replay) }

// Recorded is an entry in the workflow's evidence. Its Command and Result are
// only a claim unless Runs names the runs that bear them out.
type Recorded struct {
	Summary    string   `json:"summary"`
	Type       string   `json:"type,omitempty"`
	Command    string   `json:"command,omitempty"`
	Result     string   `json:"result,omitempty"`
	Runs       []string `json:"runs,omitempty"`
	Sources    []string `json:"sources,omitempty"`
	Risk       string   `json:"risk,omitempty"`
	Rollback   string   `json:"rollback,omitempty"`
	Followup   string   `json:"followup,omitempty"`
	Writebacks []string `json:"writebacks,omitempty"`
	// Citations pins the sources that are documents. Retracts names earlier ones that the work no longer rests on.
	Citations []trace.Citation `json:"citations,omitempty"`
	Retracts  []string         `json:"retracts,omitempty"`
}

func (*Recorded) eventType() string { return "recorded" }
func (e *Recorded) apply(s *State) {
	s.Records, s.Writebacks = append(s.Records, *e), union(s.Writebacks, e.Writebacks)
	s.cited = append(slices.DeleteFunc(slices.Clone(s.cited), func(c trace.Citation) bool {
		return slices.Contains(e.Retracts, c.String()) || slices.ContainsFunc(e.Citations, func(anew trace.Citation) bool { return anew.Reference == c.Reference })
	}), e.Citations...)
}

// Traced records how a requirement that the workflow names stood on some content.
type Traced struct {
	Name        string `json:"name"`
	State       string `json:"state"`
	Fingerprint string `json:"fingerprint"`
	// The rest is set if the name means exactly one requirement.
	ID        string        `json:"id,omitempty"`
	Path      string        `json:"path,omitempty"`
	Line      int           `json:"line,omitempty"`
	Digest    string        `json:"digest,omitempty"`
	Reviewed  string        `json:"reviewed,omitempty"`
	TestFiles string        `json:"testFiles,omitempty"`
	Proofs    []trace.Proof `json:"proofs,omitempty"`
}

func (*Traced) eventType() string { return "traced" }
func (e *Traced) apply(s *State)  { s.Traces[e.Name] = *e }

// Mapped records what depends on the change, by the code map.
type Mapped struct {
	// Change is a digest of the changed source.
	Change   string `json:"change"`
	Provider string `json:"provider"`
	// Files counts the dependents, and Tests the test files to run.
	Files int `json:"files"`
	Tests int `json:"tests"`
	// Nearest lists the first of the dependents, and Unmapped the changed files in languages that the map lacks.
	Nearest  []Dependent `json:"nearest,omitempty"`
	Unmapped []string    `json:"unmapped,omitempty"`
}

// Dependent is a file that depends on the change, through Via.
type Dependent struct {
	File  string `json:"file"`
	Via   string `json:"via"`
	Depth int    `json:"depth"`
	Test  bool   `json:"test,omitempty"`
}

func (*Mapped) eventType() string { return "mapped" }
func (e *Mapped) apply(s *State)  { s.Impact = e }

// TaskDone records that a task of the plan is done.
type TaskDone struct {
	Task  string `json:"task"`
	Agent string `json:"agent"`
	// Terms is a digest of the task's check as the plan named it. Under another check the task is open again.
	Terms string `json:"terms"`
	// Command is what zl ran and saw pass. It is empty for a task without a check.
	Command string `json:"command,omitempty"`
}

func (*TaskDone) eventType() string { return "task-done" }
func (e *TaskDone) apply(s *State)  { s.Tasks[e.Task] = *e; s.resume() }

// Blocked is an honest stop. The workflow's limits stay in force.
type Blocked struct {
	Reason string `json:"reason"`
}

func (*Blocked) eventType() string { return "blocked" }
func (e *Blocked) apply(s *State)  { s.Status, s.Reason = Stopped, e.Reason }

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
func (e *Abandoned) apply(s *State)  { s.Status, s.Reason, s.Abandonment = Dropped, e.Reason, e }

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
	s.Status, s.Completion, s.CompletedAt = Complete, e, s.UpdatedAt
}

func union[T comparable](have, more []T) []T {
	seen := make(map[T]bool, len(have))
	for _, item := range have {
		seen[item] = true
	}
	have = slices.Clip(have)
	for _, item := range more {
		if !seen[item] {
			seen[item], have = true, append(have, item)
		}
	}
	return have
}
