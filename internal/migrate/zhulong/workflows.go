package zhulong

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Workflow is one of Zhulong's, as far as it can be told without the tree.
type Workflow struct {
	ID string
	// File is where it was read from.
	File  string
	Start workflow.Started
	// Marks holds the path of each authored file that is still as it was marked, by gate.
	Marks map[string]string
	// Unmarked lists the others.
	Unmarked   []string
	Decisions  *workflow.Decided
	Acceptance *workflow.Consent
	// Claims are its evidence records. Zhulong ran none of their commands.
	Claims   []*workflow.Recorded
	Complete bool

	CreatedAt time.Time
	UpdatedAt time.Time
}

// storedWorkflow is a WORKFLOW_STATE.json.
type storedWorkflow struct {
	ID            string
	Workflow      string // its kind
	Request       string
	RequestIntent string
	Status        string
	CreatedAt     time.Time
	UpdatedAt     time.Time

	Milestone        string
	AuthorizationRef string
	ContractDigest   string

	RequestAuthorization *storedConsent
	UserAcceptance       *storedConsent
	ManualGates          map[string]storedMark
	Decisions            storedDecisions
}

type storedConsent struct{ SourceExcerpt, SourceMessageID, Digest string }

type storedMark struct{ Path, SHA256 string }

type storedDecisions struct {
	workflow.Decided
	RecordedAt string
}

// Workflows reads those that have no ledger yet, oldest first.
func Workflows(store *planning.Store) ([]Workflow, error) {
	files, err := unmigrated(store, planning.Dir+"/workflows", "WORKFLOW_STATE.json")
	if err != nil {
		return nil, err
	}
	var workflows []Workflow
	var claims map[string][]*workflow.Recorded // read only if there is a workflow of Zhulong's
	for _, file := range files {
		var stored storedWorkflow
		found, err := read(store, file, &stored)
		if err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		w, err := stored.convert(store, file)
		if err != nil {
			return nil, err
		}
		if claims == nil {
			claims, err = claimsByWorkflow(store)
			if err != nil {
				return nil, err
			}
		}
		w.Claims = claims[stored.ID]
		workflows = append(workflows, w)
	}
	slices.SortStableFunc(workflows, func(a, b Workflow) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return workflows, nil
}

func (s storedWorkflow) convert(store *planning.Store, file string) (Workflow, error) {
	kind, known := workflow.KindNamed(s.Workflow)
	if !known || s.ID == "" || s.CreatedAt.IsZero() {
		return Workflow{}, incomplete(file, "an id, a known kind or its time of creation")
	}
	w := Workflow{
		ID:        idFor(s.ID),
		File:      file,
		Start:     s.started(kind),
		Decisions: s.Decisions.convert(),
		Complete:  s.Status == "complete",
		CreatedAt: s.CreatedAt,
		UpdatedAt: cmp.Or(s.UpdatedAt, s.CreatedAt),
	}
	if s.acceptedInAdvance() {
		w.Start.AcceptedInAdvance = s.UserAcceptance.convert()
	} else {
		w.Acceptance = s.UserAcceptance.convert()
	}
	w.Marks, w.Unmarked = checkMarks(store, s.ManualGates)
	return w, nil
}

func (s storedWorkflow) started(kind workflow.Kind) workflow.Started {
	start := workflow.Started{
		Kind:           kind.Name,
		Request:        secret.Mask(s.Request),
		Intent:         kind.DefaultIntent(),
		Migrated:       true,
		Surveyed:       true,
		Milestone:      s.Milestone,
		Grant:          idFor(s.AuthorizationRef),
		ContractDigest: s.ContractDigest,
		Authorization:  s.RequestAuthorization.convert(),
	}
	// Zhulong took any text for an intent. It mattered only for debug, where all but one meant a fix.
	if kind.Name == "debug" && s.RequestIntent != "" && s.RequestIntent != workflow.DiagnoseOnly {
		start.Intent = workflow.Fix
	}
	return start
}

// acceptedInAdvance tells an acceptance that came with the request by the way its digest was made.
func (s storedWorkflow) acceptedInAdvance() bool {
	given := s.UserAcceptance
	return given != nil && given.Digest == text.Digest(s.ID+"\ncomplete\n"+given.SourceExcerpt)
}

// convert gives the weakest strength, since Zhulong only stored what an agent said of its user.
func (c *storedConsent) convert() *workflow.Consent {
	if c == nil {
		return nil
	}
	return &workflow.Consent{Strength: workflow.Asserted, Text: secret.Mask(c.SourceExcerpt), MessageID: c.SourceMessageID}
}

func (d storedDecisions) convert() *workflow.Decided {
	if d.RecordedAt == "" {
		return nil
	}
	decided := d.Decided
	decided.Confirmed = masked(d.Confirmed)
	decided.Assumptions = masked(d.Assumptions)
	decided.Contradictions = masked(d.Contradictions)
	decided.OpenQuestions = masked(d.OpenQuestions)
	return &decided
}

func masked(items []string) []string {
	result := make([]string, len(items))
	for i, item := range items {
		result[i] = secret.Mask(item)
	}
	return result
}

// checkMarks sorts the marked files into those that are unchanged, by gate, and the others.
func checkMarks(store *planning.Store, marks map[string]storedMark) (unchanged map[string]string, others []string) {
	unchanged = map[string]string{}
	for gate, mark := range marks {
		name, err := store.Inside(store.Path(strings.ReplaceAll(mark.Path, `\`, "/")))
		if err != nil {
			continue // a file outside the project cannot be marked
		}
		if mark.holds(store, name) {
			unchanged[gate] = name
		} else {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	return unchanged, others
}

// holds reports whether a file is as it was marked, but for its encoding and line endings. One that cannot be read is not.
func (m storedMark) holds(store *planning.Store, name string) bool {
	data, err := store.Read(name)
	if err != nil {
		return false
	}
	return m.SHA256 == text.Digest(string(data)) || m.SHA256 == text.Digest(text.Decode(data))
}
