package matrix

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

// The kinds of gap beside a requirement's state.
const (
	// Orphaned is a link that names no requirement.
	Orphaned = "orphaned"
	// Duplicate is an id that is defined in several places.
	Duplicate = "duplicate"
)

// Gap is something that keeps the requirements from being traced.
type Gap struct {
	// Kind is a requirement's state, trace.Ambiguous, Orphaned or Duplicate.
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Digest is that of the requirement's text. It is empty for a link.
	Digest string `json:"digest,omitempty"`
	// Path is the file of a link, and is empty for a requirement.
	Path   string   `json:"path,omitempty"`
	Places []string `json:"places,omitempty"`
}

func (g Gap) String() string { return g.Kind + " " + g.ID + " " + strings.Join(g.Places, " ") }

// Gaps lists the requirements that are in one of the states, those that are defined twice, and the orphaned links.
func (m Matrix) Gaps(states ...string) []Gap {
	gaps := []Gap{}
	for _, state := range states {
		for _, row := range m.Rows {
			if row.State == state {
				gaps = append(gaps, Gap{Kind: state, ID: row.ID, Digest: row.Digest, Places: []string{place(row.Path, row.Line)}})
			}
		}
	}
	for _, row := range m.Rows {
		if len(row.AlsoAt) > 0 {
			places := slices.Concat([]string{place(row.Path, row.Line)}, row.AlsoAt)
			gaps = append(gaps, Gap{Kind: Duplicate, ID: row.ID, Digest: row.Digest, Places: places})
		}
	}
	for _, link := range m.Orphans {
		gap := Gap{Kind: Orphaned, ID: link.Requirement, Path: link.Path, Places: []string{place(link.Path, link.Line)}}
		for _, row := range m.Rows {
			if slices.Contains(link.Candidates, row.ID) {
				gap.Kind = trace.Ambiguous
				gap.Places = append(gap.Places, place(row.Path, row.Line))
			}
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

// DescribeGaps is Gaps in words.
func (m Matrix) DescribeGaps(states ...string) []string {
	var lines []string
	for _, gap := range m.Gaps(states...) {
		lines = append(lines, gap.String())
	}
	return lines
}

// redefines tells a second definition from a repeat, such as a summary or a row of a table that tracks the ids.
func redefines(first, later trace.Requirement) bool {
	firstIsRow, laterIsRow := strings.Contains(first.Text, "|"), strings.Contains(later.Text, "|")
	if firstIsRow != laterIsRow || firstIsRow && first.Path != later.Path {
		return false
	}
	a, b := wording(first), wording(later)
	return !strings.Contains(a, b) && !strings.Contains(b, a)
}

// wording is a requirement's text after its id.
func wording(r trace.Requirement) string {
	_, after, hasID := strings.Cut(r.Text, r.Short())
	if !hasID {
		after = r.Text
	}
	return strings.Trim(text.Essence(after), ":：.。")
}
