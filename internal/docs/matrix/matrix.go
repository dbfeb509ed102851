// Package matrix links each requirement to its code, its tests and the run in which they passed, and gives it its state.
// It runs no test: the runs are handed to it.
package matrix

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/trace"
)

const formatVersion = 1

// Matrix links each requirement to its text, its code, its tests and their run.
type Matrix struct {
	Version int          `json:"version"`
	Rows    []Row        `json:"rows"`
	Orphans []links.Link `json:"orphans"`
	// Summary counts the rows in each state.
	Summary map[string]int `json:"summary"`
}

// Row is one requirement.
type Row struct {
	trace.Requirement
	State string       `json:"state"`
	Code  []links.Link `json:"code"`
	Tests []links.Link `json:"tests"`
	// AlsoAt lists the other places that define its id, with other text.
	AlsoAt []string `json:"alsoAt,omitempty"`
	// Proofs lists the linked tests that passed on the present content.
	Proofs []trace.Proof `json:"proofs"`
	// Reviewed is the text's digest when the tests were last seen to fit it, and TestFiles a digest of those tests.
	Reviewed  string `json:"reviewed"`
	TestFiles string `json:"testFiles"`
}

// Sources is what a matrix is made from.
type Sources struct {
	Requirements []trace.Requirement
	Links        []links.Link
	// Passed returns the proof that a linked test passed on the present content.
	Passed func(links.Link) (trace.Proof, bool)
	// Failed reports whether a linked test failed on the present content. Nil says that none did.
	Failed func(links.Link) bool
	// Digest identifies the content of the files that links are in.
	Digest func([]links.Link) string
	// Previous is the last matrix, against which changed text shows.
	Previous Matrix
	// Confirmed names the requirements whose tests still fit their changed text.
	Confirmed []string
}

// New makes the matrix. Changed text makes a requirement suspect until its tests change too, or someone confirms them.
func New(s Sources) Matrix {
	m := Matrix{Version: formatVersion, Rows: []Row{}, Orphans: []links.Link{}, Summary: map[string]int{}}
	linksByID := map[string][]links.Link{}
	for _, link := range s.Links {
		if link.Orphan {
			m.Orphans = append(m.Orphans, link)
		} else {
			linksByID[link.Requirement] = append(linksByID[link.Requirement], link)
		}
	}
	previous := map[string]Row{}
	for _, row := range s.Previous.Rows {
		previous[row.ID] = row
	}
	position := map[string]int{}
	for _, r := range s.Requirements {
		if i, seen := position[r.ID]; seen {
			if first := &m.Rows[i]; redefines(first.Requirement, r) {
				first.AlsoAt = append(first.AlsoAt, place(r.Path, r.Line))
			}
			continue
		}
		position[r.ID] = len(m.Rows)
		row := s.row(r, linksByID[r.ID], previous[r.ID])
		m.Rows = append(m.Rows, row)
		m.Summary[row.State]++
	}
	return m
}

func (s Sources) row(r trace.Requirement, mentions []links.Link, previous Row) Row {
	row := Row{Requirement: r, Code: []links.Link{}, Tests: []links.Link{}, Reviewed: r.Digest}
	for _, link := range mentions {
		if link.Test == "" {
			row.Code = append(row.Code, link)
		} else {
			link.Result = s.resultOf(link)
			row.Tests = append(row.Tests, link)
		}
	}
	row.Proofs = s.proofs(row.Tests)
	row.TestFiles = s.Digest(row.Tests)
	sameTests := len(row.Tests) > 0 && previous.TestFiles == row.TestFiles
	if sameTests && previous.Reviewed != "" && !slices.Contains(s.Confirmed, r.ID) {
		row.Reviewed = previous.Reviewed
	}
	row.State = stateOf(row)
	return row
}

// The results of a linked test.
const (
	resultPassed = "passed"
	resultFailed = "failed"
	resultNone   = "not run"
)

func (s Sources) resultOf(test links.Link) string {
	if s.Failed != nil && s.Failed(test) {
		return resultFailed
	}
	if _, passed := s.Passed(test); passed {
		return resultPassed
	}
	return resultNone
}

// Fails reports whether any linked test failed, however many others passed.
func (r Row) Fails() bool {
	return slices.ContainsFunc(r.Tests, func(test links.Link) bool { return test.Result == resultFailed })
}

func (s Sources) proofs(tests []links.Link) []trace.Proof {
	proofs := []trace.Proof{}
	for _, link := range tests {
		if link.Outdated {
			continue
		}
		if proof, passed := s.Passed(link); passed && !slices.Contains(proofs, proof) {
			proofs = append(proofs, proof)
		}
	}
	return proofs
}

func stateOf(row Row) string {
	isOutdated := func(link links.Link) bool { return link.Outdated }
	hasOutdatedLink := slices.ContainsFunc(row.Code, isOutdated) || slices.ContainsFunc(row.Tests, isOutdated)
	switch {
	case len(row.Tests) == 0:
		return trace.Uncovered
	case row.Reviewed != row.Digest || hasOutdatedLink:
		return trace.Suspect
	case len(row.Proofs) == 0 || row.Fails():
		return trace.Unverified
	}
	return trace.Verified
}

// Matching returns the rows that have this id or, failing that, all of these words.
func (m Matrix) Matching(query string) []Row {
	id := prose.Plain(query)
	byID := m.rowsWhere(func(row Row) bool {
		return strings.EqualFold(row.ID, id) || strings.EqualFold(row.Short(), id)
	})
	if len(byID) > 0 {
		return byID
	}
	words := strings.Fields(strings.ToLower(query))
	return m.rowsWhere(func(row Row) bool {
		cells := strings.ToLower(strings.Join(row.Cells(), " "))
		isMissing := func(word string) bool { return !strings.Contains(cells, word) }
		return !slices.ContainsFunc(words, isMissing)
	})
}

func (m Matrix) rowsWhere(keep func(Row) bool) []Row {
	rows := []Row{}
	for _, row := range m.Rows {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return rows
}
