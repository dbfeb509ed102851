package zhulong

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Workflow is one of Zhulong's, as far as it can be told without the tree.
type Workflow struct {
	ID, File string
	Start    workflow.Started
	// Marks holds the path of each authored file that is still as it was marked, by gate.
	Marks map[string]string
	// Unmarked lists the others.
	Unmarked   []string
	Decisions  *workflow.Decided
	Acceptance *workflow.Consent
	// Claims are its evidence records. Zhulong ran none of their commands.
	Claims   []*workflow.Recorded
	Complete bool

	CreatedAt, UpdatedAt time.Time
}

type consent struct{ SourceExcerpt, SourceMessageID, Digest string }

func (c *consent) asserted() *workflow.Consent {
	if c == nil {
		return nil
	}
	return &workflow.Consent{Strength: workflow.Asserted, Text: secret.Mask(c.SourceExcerpt), MessageID: c.SourceMessageID}
}

type workflowState struct {
	ID, Workflow, Request, RequestIntent, Status string
	Milestone, AuthorizationRef, ContractDigest  string
	CreatedAt, UpdatedAt                         time.Time
	RequestAuthorization, UserAcceptance         *consent
	ManualGates                                  map[string]struct{ Path, SHA256 string }
	Decisions                                    struct {
		workflow.Decided
		RecordedAt string
	}
}

// Workflows reads those that have no ledger yet, oldest first.
func Workflows(store *planning.Store) (workflows []Workflow, err error) {
	var claims map[string][]*workflow.Recorded
	for _, file := range unmigrated(store, planning.Dir+"/workflows", "WORKFLOW_STATE.json") {
		var state workflowState
		if found, err := read(store, file, &state); err != nil {
			return nil, err
		} else if !found {
			continue
		}
		kind, known := workflow.KindNamed(state.Workflow)
		if !known || state.ID == "" || state.CreatedAt.IsZero() {
			return nil, fault.Failed("invalid_file", "%s:1: it lacks an id, a known kind or its time of creation", file).Then("correct it, or move its folder away")
		}
		if claims == nil {
			claims = evidenceRecords(store)
		}
		w := state.convert(store, kind)
		w.File, w.Claims = file, claims[state.ID]
		workflows = append(workflows, w)
	}
	slices.SortStableFunc(workflows, func(a, b Workflow) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return workflows, nil
}

func (s workflowState) convert(store *planning.Store, kind workflow.Kind) Workflow {
	w := Workflow{ID: idFor(s.ID), Marks: map[string]string{}, Complete: s.Status == "complete", CreatedAt: s.CreatedAt, UpdatedAt: cmp.Or(s.UpdatedAt, s.CreatedAt)}
	w.Start = workflow.Started{Kind: kind.Name, Request: secret.Mask(s.Request), Intent: kind.DefaultIntent(), Migrated: true, Surveyed: true,
		Milestone: s.Milestone, Grant: idFor(s.AuthorizationRef), ContractDigest: s.ContractDigest, Authorization: s.RequestAuthorization.asserted()}
	// An intent was any text there. It mattered only for debug, where all but one meant a fix.
	if kind.Name == "debug" && cmp.Or(s.RequestIntent, workflow.DiagnoseOnly) != workflow.DiagnoseOnly {
		w.Start.Intent = workflow.Fix
	}
	if given := s.UserAcceptance; given != nil && given.Digest == text.Digest(s.ID+"\ncomplete\n"+given.SourceExcerpt) {
		w.Start.AcceptedInAdvance = given.asserted()
	} else {
		w.Acceptance = given.asserted()
	}
	if d := s.Decisions.Decided; s.Decisions.RecordedAt != "" {
		for _, list := range []*[]string{&d.Confirmed, &d.Assumptions, &d.Contradictions, &d.OpenQuestions} {
			*list = append([]string{}, *list...)
			for i, item := range *list {
				(*list)[i] = secret.Mask(item)
			}
		}
		w.Decisions = &d
	}
	for gate, mark := range s.ManualGates {
		name, err := store.Inside(store.Path(strings.ReplaceAll(mark.Path, `\`, "/")))
		if err != nil {
			continue
		}
		data, _ := store.Read(name) // one that is gone is no longer marked
		if mark.SHA256 == text.Digest(string(data)) || mark.SHA256 == text.Digest(text.Decode(data)) {
			w.Marks[gate] = name
		} else {
			w.Unmarked = append(w.Unmarked, name)
		}
	}
	slices.Sort(w.Unmarked)
	return w
}

// evidenceRecords reads the records, oldest first, by their workflow.
func evidenceRecords(store *planning.Store) map[string][]*workflow.Recorded {
	const dir = planning.Dir + "/evidence/"
	claims := map[string][]*workflow.Recorded{}
	entries, _ := os.ReadDir(store.Path(dir)) // no folder, no records
	for _, entry := range entries {
		data, _ := datafile.Read(store.Path(dir + entry.Name())) // what cannot be read is no record
		content := text.Decode(data)
		field := func(pattern string) string {
			found := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(content)
			if found == nil || strings.TrimSpace(found[1]) == "Not recorded" {
				return ""
			}
			return secret.Mask(strings.TrimSpace(found[1]))
		}
		bullet := func(label string) string { return field(`^[-*] ` + label + `: (.*)`) }
		section := func(title string) string { return field(`^## ` + title + `[ \t]*\n((?s:.*?))(?:^## |\z)`) }
		record := &workflow.Recorded{Summary: field(`^# Evidence Record: (.*)`), Type: bullet("Evidence type"), Command: bullet("Command"), Result: bullet("Result"),
			Risk: section("Remaining Risk"), Rollback: section("Rollback"), Followup: strings.TrimSuffix(field(`^## Follow-ups\s+[-*] \[.\] (.*)`), "None recorded")}
		for line := range strings.Lines(section("Specification Evidence")) {
			if source := strings.Trim(line, "-* \n"); source != "" && source != "Not recorded" {
				record.Sources = append(record.Sources, source)
			}
		}
		if id := bullet("Workflow"); record.Summary != "" {
			claims[id] = append(claims[id], record)
		}
	}
	return claims
}
