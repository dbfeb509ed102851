package trace

import (
	"testing"

	"github.com/zl/zl/internal/docs/extract"
)

func FuzzDocuments(f *testing.F) {
	f.Add("# Spec\n\nREQ-1: At most 3万5千 or ３０，０００.5 yen [docs/a.md:3-4], as needed.\n\n- **FR-002**: More.\n")
	f.Add("### Requirement: Limit\n#### Scenario: Over\n### Requirement 2\n#### Acceptance Criteria\n1. WHEN x\n")
	f.Add("// REQ-1\nfunc TestREQ1(t *testing.T) {}\ntest('REQ-1 holds', () => {})\ndef test_req_1(): pass\n")
	formats, _ := NewFormats("")
	f.Fuzz(func(t *testing.T, source string) {
		lines, _ := new(extract.Reader).Read("a.md", []byte(source))
		for _, name := range []string{"docs/a.md", "specs/001-a/spec.md", "openspec/specs/a/spec.md", ".kiro/specs/a/requirements.md"} {
			NewLinker(append(formats.Read(name, lines), Requirement{ID: "REQ-1"}), "").Links("a_test.go", []byte(source), true)
		}
		ParseReference(source)
		States(source, source)
		Ambiguities("a.md", lines, VagueTerms())
		AuditAnswer(source, func(string) bool { return true }, func(string) ([]extract.Line, error) { return lines, nil })
		if len(lines) > 0 {
			if citation, _, err := Pin(Reference{Path: "a.md", Line: lines[0].Number}, lines); err == nil && citation.Follow(lines) == 0 {
				t.Error("a citation is stale in the very text that it pins")
			}
		}
	})
}
