package workflow

import (
	"slices"
	"time"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/trace"
)

// Status is where a workflow stands.
type Status string

// The statuses. Complete and Dropped are final.
const (
	Running  Status = "running"
	Stopped  Status = "blocked"
	Complete Status = "complete"
	Dropped  Status = "abandoned"
)

// State is what a workflow's events add up to. The fields of Started follow later events.
type State struct {
	Started
	ID     string
	Status Status
	Reason string // why it is blocked or abandoned

	CreatedAt, UpdatedAt, SeenAt, CompletedAt time.Time

	// Origin is the start as it was recorded.
	Origin *Started
	// DeclaredChecks says that the project had a check before the workflow could add one.
	DeclaredChecks bool
	Seen           *Seen
	Marks          map[string]Marked
	Decisions      *Decided
	Acceptances    []Accepted
	Waivers        []Waived
	Permissions    []Allowed
	Runs           []evidence.Run
	Replays        []evidence.Replay
	Measures       []proof.Measure
	Mutations      []proof.Mutation
	Records        []Recorded
	Traces         map[string]Traced
	Impact         *Mapped
	Tasks          map[string]TaskDone
	Completion     *Completed
	Abandonment    *Abandoned

	cited []trace.Citation
}

// Citations lists what the workflow rests on.
func (s *State) Citations() []trace.Citation { return union(nil, s.cited) }

// Apply adds an event, unless the workflow's status rules it out.
func (s *State) Apply(event Event, at time.Time) error {
	_, starts := event.(*Started)
	isFirst := s.Status == ""
	if starts != isFirst {
		return fault.Failed("invalid_record", "a workflow starts once, with its first event")
	}
	if s.Ended() && !s.reviewsPendingTests(event) {
		return s.ErrEnded()
	}
	if starts {
		s.Marks = map[string]Marked{}
		s.Traces = map[string]Traced{}
		s.Tasks = map[string]TaskDone{}
	}
	s.UpdatedAt = at
	event.apply(s)
	return nil
}

// reviewsPendingTests reports whether the event is the user's review of test changes that completion left open.
func (s *State) reviewsPendingTests(event Event) bool {
	waiver, waives := event.(*Waived)
	return waives && waiver.Gate == "tests" && s.Status == Complete && len(s.Completion.PendingTests) > 0
}

// replaceCitations drops the outdated citations and adds others. Copies of the state keep theirs.
func (s *State) replaceCitations(outdated func(trace.Citation) bool, added []trace.Citation) {
	kept := slices.DeleteFunc(slices.Clone(s.cited), outdated)
	s.cited = append(kept, added...)
}

func (s *State) resume() {
	if s.Status == Stopped {
		s.Status = Running
		s.Reason = ""
	}
}

// Ended reports whether the workflow is complete or abandoned.
func (s *State) Ended() bool { return s.Status == Complete || s.Status == Dropped }

// Claimed reports whether the workflow was completed under Zhulong, which took the agent's word.
func (s *State) Claimed() bool {
	return s.Migrated && s.Completion != nil && s.Seen != nil && s.Seen.Fingerprint == ""
}

// Spec returns the workflow's kind.
func (s *State) Spec() Kind {
	kind, _ := KindNamed(s.Kind)
	return kind
}

// Effect returns what the workflow may change.
func (s *State) Effect() Effect { return s.Spec().EffectOf(s.Intent) }

// Dir is the workflow's folder.
func (s *State) Dir() string { return workflowsDir + "/" + s.ID }

// EvidenceFile is the view of the workflow's evidence.
func (s *State) EvidenceFile() string { return planning.Dir + "/evidence/" + s.ID + ".md" }

// Targets lists the files that carry the workflow's result.
func (s *State) Targets() []string {
	if len(s.Writebacks) == 0 {
		return []string{planning.Dir + "/issues/" + s.ID + ".md"}
	}
	return s.Writebacks
}

// Allows reports whether the user added a permission for this workflow.
func (s *State) Allows(permission string) bool {
	return slices.ContainsFunc(s.Permissions, func(a Allowed) bool { return a.Permission == permission })
}

// Bounds returns the files that the workflow may change, under the grant that it names, if any.
func (s *State) Bounds(grant *Grant) policy.Bounds {
	bounds := policy.Bounds{
		Work:          s.Kind,
		NoChange:      s.Effect() == ChangesNothing,
		DocumentsOnly: s.Effect() == ChangesDocuments,
		Allow:         s.Allow,
	}
	if s.Intent == DiagnoseOnly {
		bounds.Work = DiagnoseOnly
	}
	if grant != nil && grant.Contract(s.Milestone) != nil {
		bounds.Contract = grant.Contract(s.Milestone).AllowedPaths
	}
	return bounds
}

// ErrEnded is the refusal to change a workflow that has ended.
func (s *State) ErrEnded() error {
	return fault.Failed("workflow_ended", "workflow %s is %s and stays as it is", s.ID, s.Status).
		Then(`start new work with: zl workflow run KIND "REQUEST"`)
}
