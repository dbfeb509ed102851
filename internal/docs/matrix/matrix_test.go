package matrix

import (
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/trace"
)

var (
	limit        = trace.Requirement{ID: "REQ-1", Path: "docs/a.md", Line: 1, Text: "Refunds stop.", Digest: "new text"}
	codeLink     = links.Link{Requirement: "REQ-1", Path: "a.go", Line: 3}
	outdatedCode = links.Link{Requirement: "REQ-1", Path: "a.go", Line: 3, Outdated: true}
	passingTest  = links.Link{Requirement: "REQ-1", Path: "a_test.go", Line: 5, Test: "TestPasses"}
	failingTest  = links.Link{Requirement: "REQ-1", Path: "a_test.go", Line: 9, Test: "TestFails"}
)

func sourcesWith(mentions ...links.Link) Sources {
	return Sources{
		Requirements: []trace.Requirement{limit},
		Links:        mentions,
		Passed: func(link links.Link) (trace.Proof, bool) {
			return trace.Proof{Test: link.Test, Check: "unit", Run: "run-1"}, link.Test == passingTest.Test
		},
		Digest: func([]links.Link) string { return "new tests" },
	}
}

func TestTheStateFollowsFromTheLinks(t *testing.T) {
	tests := []struct {
		mentions []links.Link
		want     string
	}{
		{mentions: nil, want: trace.Uncovered},
		{mentions: []links.Link{codeLink}, want: trace.Uncovered},
		{mentions: []links.Link{failingTest}, want: trace.Unverified},
		{mentions: []links.Link{codeLink, passingTest}, want: trace.Verified},
		{mentions: []links.Link{outdatedCode, passingTest}, want: trace.Suspect},
	}
	for _, test := range tests {
		m := New(sourcesWith(test.mentions...))
		if m.Rows[0].State != test.want || m.Summary[test.want] != 1 {
			t.Errorf("%+v gives %s and the summary %v, want %s", test.mentions, m.Rows[0].State, m.Summary, test.want)
		}
	}
}

func TestChangedTextIsSuspectUntilItsTestsChangeOrAreConfirmed(t *testing.T) {
	tests := []struct {
		name      string
		reviewed  string
		testFiles string
		confirmed []string
		want      string
	}{
		{name: "nothing changed", reviewed: "new text", testFiles: "new tests", want: trace.Verified},
		{name: "only the text changed", reviewed: "old text", testFiles: "new tests", want: trace.Suspect},
		{name: "both changed", reviewed: "old text", testFiles: "old tests", want: trace.Verified},
		{name: "confirmed", reviewed: "old text", testFiles: "new tests", confirmed: []string{"REQ-1"}, want: trace.Verified},
		{name: "another confirmed", reviewed: "old text", testFiles: "new tests", confirmed: []string{"REQ-2"}, want: trace.Suspect},
	}
	for _, test := range tests {
		sources := sourcesWith(passingTest)
		sources.Previous.Rows = []Row{{Requirement: limit, Reviewed: test.reviewed, TestFiles: test.testFiles}}
		sources.Confirmed = test.confirmed
		first := New(sources)
		sources.Previous = first
		sources.Confirmed = nil
		again := New(sources)
		if first.Rows[0].State != test.want || again.Rows[0].State != test.want {
			t.Errorf("%s: %s and then %s, want %s", test.name, first.Rows[0].State, again.Rows[0].State, test.want)
		}
	}
}

func TestGapsListTheAskedStatesAndTheOrphans(t *testing.T) {
	sources := sourcesWith(links.Link{Requirement: "REQ-9", Path: "a.go", Line: 7, Orphan: true})
	sources.Requirements = append(sources.Requirements, trace.Requirement{ID: "REQ-1", Path: "docs/repeat.md"})
	want := []string{"uncovered REQ-1 docs/a.md:1", "orphaned REQ-9 a.go:7"}
	if got := New(sources).DescribeGaps(trace.Suspect, trace.Uncovered); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatchingPrefersAnIDToWords(t *testing.T) {
	sources := sourcesWith(passingTest)
	sources.Requirements = append(sources.Requirements, trace.Requirement{ID: "REQ-10", Text: "Refunds are logged."})
	m := New(sources)
	for query, want := range map[string]int{"req-1": 1, "refunds": 2, "refunds testpasses": 1, "shipping": 0} {
		if rows := m.Matching(query); len(rows) != want || rows == nil {
			t.Errorf("%q matches %v, want a list of %d", query, rows, want)
		}
	}
}

func TestExportsKeepTextInert(t *testing.T) {
	sources := sourcesWith()
	sources.Requirements[0].Text = "=SUM(A1) <script>"
	m := New(sources)
	csv, err := m.CSV()
	if err != nil || !strings.Contains(string(csv), ",'=SUM(A1)") {
		t.Errorf("CSV() = %q, %v", csv, err)
	}
	html, err := m.HTML()
	if err != nil || !strings.Contains(string(html), "&lt;script&gt;") {
		t.Errorf("HTML() = %q, %v", html, err)
	}
}
