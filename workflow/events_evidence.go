package workflow

import (
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/trace"
)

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
	old := s.Marks[e.Gate]
	mark := *e
	if old.Digest == e.Digest {
		// Marking the same text again must not pin its citations anew.
		mark.Citations = old.Citations
	} else {
		s.replaceCitations(func(c trace.Citation) bool { return slices.Contains(old.Citations, c) }, e.Citations)
	}
	s.Marks[e.Gate] = mark
	s.resume()
}

// Ran records a run that zl observed.
type Ran struct{ evidence.Run }

func (*Ran) eventType() string { return "ran" }
func (e *Ran) apply(s *State) {
	s.Runs = append(s.Runs, e.Run)
	s.Leftovers = union(s.Leftovers, e.Leftovers)
	s.resume()
}

// Replayed records a replay.
type Replayed struct{ evidence.Replay }

func (*Replayed) eventType() string { return "replayed" }
func (e *Replayed) apply(s *State)  { s.Replays = append(s.Replays, e.Replay) }

// Measured records which of the changed lines a check's tests ran.
type Measured struct{ proof.Measure }

func (*Measured) eventType() string { return "measured" }
func (e *Measured) apply(s *State)  { s.Measures = append(s.Measures, e.Measure) }

// Mutated records which mutants of the changed lines the tests noticed.
type Mutated struct{ proof.Mutation }

func (*Mutated) eventType() string { return "mutated" }
func (e *Mutated) apply(s *State)  { s.Mutations = append(s.Mutations, e.Mutation) }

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
	s.Records = append(s.Records, *e)
	s.Writebacks = union(s.Writebacks, e.Writebacks)
	s.replaceCitations(e.supersedes, e.Citations)
}

// supersedes reports whether the entry retracts an earlier citation, or pins the same place anew.
func (e *Recorded) supersedes(earlier trace.Citation) bool {
	samePlace := func(c trace.Citation) bool { return c.Reference == earlier.Reference }
	return slices.Contains(e.Retracts, earlier.String()) || slices.ContainsFunc(e.Citations, samePlace)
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
	// TestFiles names those test files.
	TestFiles []string `json:"testFiles,omitempty"`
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
func (e *TaskDone) apply(s *State) {
	s.Tasks[e.Task] = *e
	s.resume()
}
