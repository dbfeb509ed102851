package trace

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"html/template"
	"slices"
	"strings"
)

// The states of a requirement.
const (
	Verified   = "verified"
	Unverified = "unverified"
	Uncovered  = "uncovered"
	Suspect    = "suspect"
)

// Matrix links each requirement to its text, its code, its tests and their run.
type Matrix struct {
	Version int            `json:"version"`
	Rows    []Row          `json:"rows"`
	Orphans []Link         `json:"orphans"`
	Summary map[string]int `json:"summary"`
}

// Row is one requirement.
type Row struct {
	Requirement
	State string `json:"state"`
	Code  []Link `json:"code"`
	Tests []Link `json:"tests"`
	// Proofs lists the linked tests that passed on the present content.
	Proofs []Proof `json:"proofs"`
	// Reviewed is the text's digest when the tests were last seen to fit it, and TestFiles a digest of those tests.
	Reviewed  string `json:"reviewed"`
	TestFiles string `json:"testFiles"`
}

// Proof is a linked test that passed in a run.
type Proof struct {
	Test  string `json:"test"`
	Check string `json:"check"`
	Run   string `json:"run"`
}

// Sources is what a matrix is made from.
type Sources struct {
	Requirements []Requirement
	Links        []Link
	// Passed returns the proof that a linked test passed on the present content.
	Passed func(Link) (Proof, bool)
	// Digest identifies the content of the files that links are in.
	Digest func([]Link) string
	// Previous is the last matrix, against which changed text shows. Confirmed names requirements whose tests still fit.
	Previous  Matrix
	Confirmed []string
}

// Build makes the matrix. Changed text makes a requirement suspect until its tests change too, or someone confirms them.
func Build(s Sources) Matrix {
	m := Matrix{Version: 1, Rows: []Row{}, Orphans: []Link{}, Summary: map[string]int{}}
	links, previous, seen := map[string][]Link{}, map[string]Row{}, map[string]bool{}
	for _, link := range s.Links {
		if link.Orphan {
			m.Orphans = append(m.Orphans, link)
		} else {
			links[link.Requirement] = append(links[link.Requirement], link)
		}
	}
	for _, row := range s.Previous.Rows {
		previous[row.ID] = row
	}
	for _, r := range s.Requirements {
		if seen[r.ID] {
			continue // later lines that open with an id repeat it
		}
		seen[r.ID] = true
		row := Row{Requirement: r, Code: []Link{}, Tests: []Link{}, Proofs: []Proof{}, Reviewed: r.Digest}
		for _, link := range links[r.ID] {
			if link.Test == "" {
				row.Code = append(row.Code, link)
			} else if row.Tests = append(row.Tests, link); !link.Outdated {
				if proof, passed := s.Passed(link); passed && !slices.Contains(row.Proofs, proof) {
					row.Proofs = append(row.Proofs, proof)
				}
			}
		}
		row.TestFiles = s.Digest(row.Tests)
		if old := previous[r.ID]; old.TestFiles == row.TestFiles && len(row.Tests) > 0 && !slices.Contains(s.Confirmed, r.ID) {
			row.Reviewed = cmp.Or(old.Reviewed, r.Digest)
		}
		switch {
		case len(row.Tests) == 0:
			row.State = Uncovered
		case row.Reviewed != r.Digest || slices.ContainsFunc(links[r.ID], func(l Link) bool { return l.Outdated }):
			row.State = Suspect
		case len(row.Proofs) == 0:
			row.State = Unverified
		default:
			row.State = Verified
		}
		m.Rows = append(m.Rows, row)
		m.Summary[row.State]++
	}
	return m
}

// Cells returns the row as text: its id, state, source, text, code, tests and runs.
func (r Row) Cells() []string {
	places := func(links []Link) string {
		var all []string
		for _, l := range links {
			all = append(all, strings.TrimSpace(fmt.Sprintf("%s:%d %s", l.Path, l.Line, l.Test)))
		}
		return strings.Join(all, "; ")
	}
	var runs []string
	for _, proof := range r.Proofs {
		runs = append(runs, proof.Check+" "+proof.Run)
	}
	return []string{r.ID, r.State, fmt.Sprintf("%s:%d", r.Path, r.Line), r.Text, places(r.Code), places(r.Tests), strings.Join(slices.Compact(runs), "; ")}
}

func (m Matrix) table() [][]string {
	table := [][]string{{"Requirement", "State", "Source", "Text", "Code", "Tests", "Runs"}}
	for _, row := range m.Rows {
		table = append(table, row.Cells())
	}
	for _, orphan := range m.Orphans {
		table = append(table, []string{orphan.Requirement, "orphaned", fmt.Sprintf("%s:%d", orphan.Path, orphan.Line), "", "", "", ""})
	}
	return table
}

// CSV exports the matrix for a spreadsheet, which must not take any cell for a formula.
func (m Matrix) CSV() ([]byte, error) {
	table := m.table()
	for _, cells := range table {
		for i, cell := range cells {
			if cell != "" && strings.ContainsAny(cell[:1], "=+-@\t") {
				cells[i] = "'" + cell
			}
		}
	}
	out := bytes.NewBufferString("\uFEFF") // without it Excel misreads UTF-8
	err := csv.NewWriter(out).WriteAll(table)
	return out.Bytes(), err
}

// HTML exports the matrix as a page that makes no request.
func (m Matrix) HTML() ([]byte, error) {
	const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Trace matrix</title>
<style>:root{color-scheme:light dark;font:14px system-ui}table{border-collapse:collapse}td,th{border:1px solid #8886;padding:.3em .6em;text-align:left;vertical-align:top}</style>
<h1>Trace matrix</h1><table>{{range $i, $row := .}}
<tr>{{range $row}}{{if $i}}<td>{{.}}</td>{{else}}<th>{{.}}</th>{{end}}{{end}}</tr>{{end}}
</table></html>
`
	var out bytes.Buffer
	err := template.Must(template.New("matrix").Parse(page)).Execute(&out, m.table())
	return out.Bytes(), err
}

// Gaps describes the requirements that are in one of the states, and the orphaned links.
func (m Matrix) Gaps(states ...string) (gaps []string) {
	for _, state := range states {
		for _, row := range m.Rows {
			if row.State == state {
				gaps = append(gaps, fmt.Sprintf("%s %s %s:%d", state, row.ID, row.Path, row.Line))
			}
		}
	}
	for _, link := range m.Orphans {
		gaps = append(gaps, fmt.Sprintf("orphaned %s %s:%d", link.Requirement, link.Path, link.Line))
	}
	return gaps
}

// Matching returns the rows that have this id or, failing that, all of these words.
func (m Matrix) Matching(query string) []Row {
	rows := slices.DeleteFunc(append([]Row{}, m.Rows...), func(r Row) bool { return !strings.EqualFold(r.ID, query) && !strings.EqualFold(r.Short(), query) })
	if len(rows) > 0 {
		return rows
	}
	return slices.DeleteFunc(append([]Row{}, m.Rows...), func(r Row) bool {
		all := strings.ToLower(strings.Join(r.Cells(), " "))
		return slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool { return !strings.Contains(all, word) })
	})
}
