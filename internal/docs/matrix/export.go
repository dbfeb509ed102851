package matrix

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/links"
)

const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Trace matrix</title>
<style>:root{color-scheme:light dark;font:14px system-ui}table{border-collapse:collapse}` +
	`td,th{border:1px solid #8886;padding:.3em .6em;text-align:left;vertical-align:top}</style>
<h1>Trace matrix</h1><table>{{range $i, $row := .}}
<tr>{{range $row}}{{if $i}}<td>{{.}}</td>{{else}}<th>{{.}}</th>{{end}}{{end}}</tr>{{end}}
</table></html>
`

// Cells returns the row as text: its id, state, source, text, code, tests and runs.
func (r Row) Cells() []string {
	var runs []string
	for _, proof := range r.Proofs {
		runs = append(runs, proof.Check+" "+proof.Run)
	}
	return []string{
		r.ID,
		r.State,
		place(r.Path, r.Line),
		r.Text,
		describe(r.Code),
		describe(r.Tests),
		strings.Join(slices.Compact(runs), "; "),
	}
}

func place(path string, line int) string { return fmt.Sprintf("%s:%d", path, line) }

func describe(mentions []links.Link) string {
	var places []string
	for _, link := range mentions {
		places = append(places, strings.TrimSpace(place(link.Path, link.Line)+" "+link.Test))
	}
	return strings.Join(places, "; ")
}

func (m Matrix) table() [][]string {
	table := [][]string{{"Requirement", "State", "Source", "Text", "Code", "Tests", "Runs"}}
	for _, row := range m.Rows {
		table = append(table, row.Cells())
	}
	for _, orphan := range m.Orphans {
		table = append(table, []string{orphan.Requirement, Orphaned, place(orphan.Path, orphan.Line), "", "", "", ""})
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
	if err := csv.NewWriter(out).WriteAll(table); err != nil {
		return nil, fmt.Errorf("writing the matrix as CSV: %w", err)
	}
	return out.Bytes(), nil
}

// HTML exports the matrix as a page that makes no request.
func (m Matrix) HTML() ([]byte, error) {
	var out bytes.Buffer
	parsed := template.Must(template.New("matrix").Parse(page))
	if err := parsed.Execute(&out, m.table()); err != nil {
		return nil, fmt.Errorf("writing the matrix as HTML: %w", err)
	}
	return out.Bytes(), nil
}
