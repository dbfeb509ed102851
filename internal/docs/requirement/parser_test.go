package requirement

import (
	"slices"
	"testing"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/trace"
)

func parse(t *testing.T, name, content string) []trace.Requirement {
	t.Helper()
	parser, err := NewParser(DefaultIDPattern)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := new(extract.Reader).Read(name, []byte(content))
	if err != nil {
		t.Skipf("the content is no document: %v", err)
	}
	return parser.Read(name, lines)
}

func ids(requirements []trace.Requirement) []string {
	var all []string
	for _, r := range requirements {
		all = append(all, r.ID)
	}
	return all
}

func TestEachFormatIsRead(t *testing.T) {
	tests := []struct {
		name    string
		content string
		format  string
		want    []string
	}{
		{
			name:    "docs/rules.md",
			content: "REQ-1: One.\n- **FR-002**: Two.\n| CR-3 | Three |\n\nAs REQ-9 says.\n",
			format:  PlainID,
			want:    []string{"REQ-1", "FR-002", "CR-3"},
		},
		{
			name:    ".planning/REQUIREMENTS.md",
			content: "- [ ] **AUTH-01**: Sign in.\n- **AUTH-02**: Deferred.\n",
			format:  GSD,
			want:    []string{"AUTH-01"},
		},
		{name: "specs/001-pay/spec.md", content: "- **FR-001**: Pay.\n", format: SpecKit, want: []string{"001-pay/FR-001"}},
		{name: "specs/001-pay/plan.md", content: "- **FR-001**: Pay.\n"},
		{
			name:    "openspec/specs/pay/spec.md",
			content: "### Requirement: Refund Limit\n#### Scenario: Over\n",
			format:  OpenSpec,
			want:    []string{"pay/refund-limit"},
		},
		{
			name:    ".kiro/specs/pay/requirements.md",
			content: "1. An introduction.\n### Requirement 2\n1. WHEN a\n2. WHEN b\n",
			format:  Kiro,
			want:    []string{"pay/2.1", "pay/2.2"},
		},
		{
			name:    "docs/design.md",
			content: "`req~limit~1`\n\noft:off\n`req~example~1`\noft:on\n\n`dsn~limit~2`\n",
			format:  OpenFastTrace,
			want:    []string{"req~limit~1", "dsn~limit~2"},
		},
	}
	for _, test := range tests {
		found := parse(t, test.name, test.content)
		if !slices.Equal(ids(found), test.want) {
			t.Errorf("%s defines %q, want %q", test.name, ids(found), test.want)
		}
		for _, r := range found {
			if r.Format != test.format {
				t.Errorf("%s has the format %s, want %s", r.ID, r.Format, test.format)
			}
		}
	}
}

func TestTheDigestCoversARequirementsOwnWordsOnly(t *testing.T) {
	digest := func(content string) string { return parse(t, "docs/a.md", content)[0].Digest }
	original := digest("REQ-1: Refunds stop at 30,000.\n")
	for _, same := range []string{
		"- **REQ-1**: Refunds stop\n  at 30,000.\n",
		"REQ-1: Refunds stop at 30,000.\n\nAnother paragraph.\n",
		"REQ-1: Refunds stop at 30,000.\nREQ-2: Another requirement.\n",
	} {
		if digest(same) != original {
			t.Errorf("%q has another digest", same)
		}
	}
	if digest("REQ-1: Refunds stop at 30,000.\nExcept on Sundays.\n") == original {
		t.Error("an added sentence leaves the digest as it was")
	}
}

func TestFind(t *testing.T) {
	requirements := []trace.Requirement{
		{ID: "001-pay/FR-1", Format: SpecKit},
		{ID: "002-ship/FR-1", Format: SpecKit},
		{ID: "pay/refund-limit", Format: OpenSpec},
	}
	for name, want := range map[string][]string{
		"001-pay/fr-1": {"001-pay/FR-1"},
		"FR-1":         {"001-pay/FR-1", "002-ship/FR-1"},
		"Refund Limit": {"pay/refund-limit"},
		"FR-2":         nil,
	} {
		if got := ids(Find(requirements, name)); !slices.Equal(got, want) {
			t.Errorf("%q means %q, want %q", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# Spec\n\nREQ-1: At most 3万5千.\n\n- [ ] **FR-002**: More.\n`req~a~1`\n")
	f.Add("### Requirement: Limit\n#### Scenario: Over\n### Requirement 2\n#### Acceptance Criteria\n1. WHEN x\n")
	names := []string{"docs/a.md", gsdFile, "specs/001-a/spec.md", "openspec/specs/a/spec.md", ".kiro/specs/a/requirements.md"}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range names {
			for _, r := range parse(t, name, content) {
				if r.ID == "" || r.Line < 1 || r.Text == "" {
					t.Errorf("%s defines %+v", name, r)
				}
			}
		}
	})
}
