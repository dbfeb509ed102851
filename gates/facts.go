// Package gates turns facts into a verdict. It reads no file, starts no process
// and asks no clock, so every caller that gathers the same facts gets the same verdict.
//
// Begin with [Evaluate], which judges a workflow or a bare change, and [Review], which judges a branch.
package gates

import (
	"encoding/json"
	"time"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// Facts is everything that a verdict depends on.
type Facts struct {
	// Workflow is nil when a bare change is judged. Intent is then its only intent.
	Workflow *workflow.State
	Intent   string
	// Inactive says that the workflow is unfinished, and is not the one that commands act on.
	Inactive bool
	// At is the moment at which a grant must be live: now, or when the workflow completed.
	At time.Time
	// Policy is the one in force, with Strict also set by a flag.
	Policy         policy.Snapshot
	Drift          []policy.Difference
	Contradictions []string
	Breaks         []planning.Break
	Surveyed       bool
	HasDocuments   bool
	Citations      []trace.Standing
	// Rewritten marks the requirements whose text has changed since they were traced.
	Rewritten map[string]bool
	Privacy   []Finding

	// Change leaves out what zl generated. ChangeDigest is what consent is tied to.
	Change       []Changed
	ChangeDigest string
	// SourceDigest is what a recorded impact is tied to. It is empty if only documents have changed.
	SourceDigest string
	// Uncertain says why the change may be larger than Change shows.
	Uncertain string
	Large     bool
	// Superseded says that the content has changed since the workflow completed.
	Superseded bool
	Violations []Violation
	// Conflicts lists the files that a merge has left unresolved.
	Conflicts []string
	// Hidden lists source that the change keeps out of git with a new ignore rule.
	Hidden       []string
	Dependencies []string // the changed files whose dependency lists differ

	Checks []Check
	// HasNewCode says that the product's source was added to or edited. Mutation and Shortcuts are nil if nobody looked.
	HasNewCode, WantsMutants bool
	Coverage                 proof.Coverage
	Mutation                 *proof.Mutation
	Shortcuts                *proof.Shortcuts
	// Rerun says that the checks' runs were made just now, and not read from the record.
	Rerun bool
	// Waivers holds those that were given on this change.
	Waivers []workflow.Waived
	// TestWaivers holds the consent that is tied to edits to tests, whatever change it was given on.
	TestWaivers []workflow.Waived
	// ExcusesOldFailures makes a failure that the base has too a risk, for work that nobody asked to mend it.
	ExcusesOldFailures bool
	// HooksActive says that the user's messages reach zl, so an agent cannot relay a waiver.
	HooksActive bool
	// Authored holds the present digest of each marked file, or "" if it is gone.
	Authored map[string]string
	// OpenVerification says what shows the marked verification to be unfinished.
	OpenVerification string
	HasEvidence      bool
	UnwrittenFiles   []string

	// Tasks are the plan's, and PlanProblems what is wrong with them.
	Tasks        taskplan.Board
	PlanProblems []string
	// Disputed describes the project's memories that contradict each other.
	Disputed []string

	// Grant is the one that the workflow names. Binding is the one whose permissions apply.
	Grant, Binding *workflow.Grant
	// Earlier holds the workflows begun under Grant before this one.
	Earlier []*workflow.State
	// Unfinished lists the milestone's other workflows that are not complete.
	Unfinished []string
	// AwaitingReview lists other completed workflows whose tests findings wait for the user.
	AwaitingReview []string
}

// Changed is one file of the change.
type Changed struct {
	git.Change
	// Exempt says that the file was like this before the workflow.
	Exempt bool
	// AddsOnlyTests is worked out only for a diagnosis, which may reproduce its fault.
	AddsOnlyTests bool
}

// MarshalJSON writes every field, where the method of the embedded change would write only its own.
func (c Changed) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedChanged{Path: git.QuoteName(c.Path), Old: c.Old, New: c.New, Exempt: c.Exempt, AddsOnlyTests: c.AddsOnlyTests})
}

// UnmarshalJSON undoes MarshalJSON.
func (c *Changed) UnmarshalJSON(data []byte) error {
	var stored storedChanged
	err := json.Unmarshal(data, &stored)
	c.Change = git.Change{Path: git.UnquoteName(stored.Path), Old: stored.Old, New: stored.New}
	c.Exempt = stored.Exempt
	c.AddsOnlyTests = stored.AddsOnlyTests
	return err
}

type storedChanged struct {
	Path string   `json:"path"`
	Old  git.Blob `json:"old"`
	New  git.Blob `json:"new"`

	Exempt, AddsOnlyTests bool
}

// Violation is a changed file or an added line that a project rule matches.
type Violation struct {
	Rule   string
	Blocks bool
	Path   string
	Line   int
}

// Effect returns what the judged work may change.
func (f *Facts) Effect() workflow.Effect {
	if f.Workflow == nil {
		return workflow.ChangesCode
	}
	return f.Workflow.Effect()
}
