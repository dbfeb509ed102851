package gates

import (
	"slices"

	"github.com/zl/zl/workflow"
)

// markWaived marks the findings that the user has waived, and returns the last waiver that covers any.
func markWaived(f *Facts, gate string, findings []Finding) *workflow.Waived {
	var last *workflow.Waived
	mark := func(waiver workflow.Waived, covers func(Finding) bool) {
		if waiver.Gate != gate || !waiver.Consent.Strength.Meets(f.minimum()) {
			return
		}
		for i, finding := range findings {
			if finding.Key != "" && covers(finding) {
				findings[i].Waived = true
				last = &waiver
			}
		}
	}
	for _, waiver := range f.TestWaivers {
		mark(waiver, func(finding Finding) bool { return finding.Edit != "" && waiver.Edits[finding.Key] == finding.Edit })
	}
	for _, waiver := range f.Waivers {
		listed := make(map[string]bool, len(waiver.Findings))
		for _, key := range waiver.Findings {
			listed[key] = true
		}
		mark(waiver, func(finding Finding) bool { return listed[finding.Key] })
	}
	return last
}

// stillOpen returns the findings that a waiver could cover and none does.
func stillOpen(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Key == "" || f.Waived })
}

// TestEdits identifies findings for consent that is to outlive other edits. It leaves out those that are about no edit to a test.
func TestEdits(findings []Finding) workflow.TestEdits {
	edits := workflow.TestEdits{}
	for _, finding := range findings {
		if finding.Edit != "" {
			edits[finding.Key] = finding.Edit
		}
	}
	return edits
}
