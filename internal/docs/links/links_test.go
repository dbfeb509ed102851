package links

import (
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/trace"
)

func newFinder(t testing.TB) *Finder {
	t.Helper()
	finder, err := NewFinder([]trace.Requirement{
		{ID: "REQ-1", Format: requirement.PlainID},
		{ID: "001-pay/FR-1", Format: requirement.SpecKit},
		{ID: "002-ship/FR-1", Format: requirement.SpecKit},
		{ID: "pay/refund-limit", Format: requirement.OpenSpec},
		{ID: "pay/2.1", Format: requirement.Kiro},
		{ID: "req~limit~2", Format: requirement.OpenFastTrace},
	}, requirement.DefaultIDPattern)
	if err != nil {
		t.Fatal(err)
	}
	return finder
}

func TestMentionsInCode(t *testing.T) {
	tests := []struct {
		line string
		want Link
	}{
		{line: "// See REQ-1.", want: Link{Requirement: "REQ-1"}},
		{line: "// REQ-10", want: Link{Requirement: "REQ-10", Orphan: true}},
		{line: "// 001-pay/FR-1", want: Link{Requirement: "001-pay/FR-1"}},
		{line: "// FR-1", want: Link{Requirement: "FR-1", Orphan: true}}, // two features have it
		{line: "# Requirement: Refund Limit", want: Link{Requirement: "pay/refund-limit"}},
		{line: "# _Requirements: 2.1, 9.9_", want: Link{Requirement: "pay/2.1"}},
		{line: "// [impl->req~limit~2]", want: Link{Requirement: "req~limit~2"}},
		{line: "// [impl->req~limit~1]", want: Link{Requirement: "req~limit~2", Outdated: true}},
	}
	for _, test := range tests {
		want := test.want
		want.Path = "a.go"
		want.Line = 2
		got := newFinder(t).In("a.go", []byte("package a\n"+test.line+"\n"), false)
		if len(got) != 1 || !same(got[0], want) || got[0].Path != want.Path || got[0].Orphan != want.Orphan {
			t.Errorf("%q links %+v, want %+v", test.line, got, want)
		}
	}
}

func TestTheTestsThatAMentionBelongsTo(t *testing.T) {
	tests := []struct {
		name   string
		source string
		want   []string
	}{
		{name: "directly above", source: "func TestA() {}\n// REQ-1\n// More.\nfunc TestB() {}\n", want: []string{"TestB"}},
		{name: "inside", source: "def test_a():\n    x = 1\n    # REQ-1\n    y = 2\ndef test_b(): pass\n", want: []string{"test_a"}},
		{name: "above all", source: "// REQ-1\n\nfunc TestA() {}\nfunc TestB() {}\n", want: []string{"TestA", "TestB"}},
		{name: "between", source: "func TestA() {}\n// REQ-1\nfunc helper() {}\nfunc TestB() {}\n", want: []string{""}},
		{name: "in the name", source: "func TestREQ1Limit() {}\ndef test_req_1(): pass\n", want: []string{"TestREQ1Limit", "test_req_1"}},
		{name: "in a longer number", source: "func TestREQ12() {}\n"},
		{name: "in a wrapped title", source: "test(\n  'REQ-1 doesn\\'t fail',\n  () => {})\n", want: []string{"REQ-1 doesn't fail"}},
		{name: "in a script", source: "# REQ-1\nexit 0\n", want: []string{"tests/script"}},
	}
	for _, test := range tests {
		var got []string
		for _, link := range newFinder(t).In("tests/script", []byte(test.source), true) {
			got = append(got, link.Test)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("a mention %s belongs to %q, want %q", test.name, got, test.want)
		}
	}
}

func FuzzIn(f *testing.F) {
	f.Add("// REQ-1\nfunc TestREQ1(t *testing.T) {}\ntest('REQ-1 holds', () => {})\ndef test_req_1(): pass\n")
	f.Add("// [utest->req~limit~1] Requirements: 2.1, Refund Limit\n")
	finder := newFinder(f)
	f.Fuzz(func(t *testing.T, source string) {
		lineCount := strings.Count(source, "\n") + 1
		for _, link := range finder.In("a_test.go", []byte(source), true) {
			if link.Requirement == "" || link.Line < 1 || link.Line > lineCount {
				t.Errorf("%q links %+v", source, link)
			}
		}
	})
}
