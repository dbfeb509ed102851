package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

const coverageID = "coverage"

func coverageGate() definition {
	return definition{
		id:            coverageID,
		purpose:       "The tests run the changed lines.",
		rule:          judgeCoverage,
		appliesToBare: always,
		appliesIf:     wantsCoverage,
		waivable:      true,
		overRange:     onChangeOrAsRecorded(func(f *Facts) bool { return len(f.Coverage.Awaited) == 0 }),
	}
}

// wantsCoverage leaves out a workflow that ended without being measured, since nothing can be added to it.
func wantsCoverage(f *Facts) bool {
	endedUnmeasured := f.Workflow != nil && f.Workflow.Ended() && len(f.Coverage.Awaited) > 0
	return f.Effect() == workflow.ChangesCode && !endedUnmeasured
}

func judgeCoverage(f *Facts) outcome {
	switch {
	case f.Policy.Gates[coverageID] == "off":
		return notJudged("turned off in the settings")
	case len(f.Coverage.Awaited) > 0 || len(f.Coverage.Gaps) > 0 && slices.ContainsFunc(f.Checks, Check.BrokenByChange):
		return f.unproven(coverageID, "the changed lines are measured once the tests pass").then(runCheck)
	}
	run, all := f.Coverage.Counts()
	detail := fmt.Sprintf("the tests run %d of %s", run, text.Count(all, "changed line"))
	unmeasured := whyUnmeasured(f.Coverage.Files)
	threshold := f.Policy.Coverage.Threshold
	if threshold > 0 {
		detail += fmt.Sprintf(", and %d%% are required", threshold)
	}
	switch {
	case run < all && (threshold == 0 || 100*run < threshold*all):
		return found(warning, "%s%s", detail, prefixed("; ", unmeasured)).
			with(gapFindings(f.Coverage.Gaps)...).
			then("add tests that run these lines, or remove what nothing needs, then: zl check").
			orConsent(waiveCommand(coverageID))
	case unmeasured != "" && all > 0:
		return f.unproven(coverageID, detail+"; "+unmeasured).askUser(waiveCommand(coverageID))
	case unmeasured != "":
		return f.unproven(coverageID, unmeasured).askUser(waiveCommand(coverageID))
	case all == 0:
		return found(passed, "no executable line changed")
	}
	return found(passed, "%s", detail)
}

func gapFindings(gaps []proof.Gap) []Finding {
	var findings []Finding
	for _, gap := range gaps {
		finding := Finding{Path: gap.Path, Line: gap.First, Message: "no test runs this line", Diff: gap.Text}
		if gap.Last > gap.First {
			finding.EndLine = gap.Last
			finding.Message = "no test runs these lines"
		}
		finding.Key = "not run: " + finding.Place()
		findings = append(findings, finding)
	}
	return findings
}

// whyUnmeasured gives the first reason, with the files that it holds for.
func whyUnmeasured(files []proof.MeasuredFile) string {
	var names []string
	reason := ""
	for _, file := range files {
		if file.Unmeasured != "" {
			names = append(names, file.Path)
			reason = cmp.Or(reason, file.Unmeasured)
		}
	}
	if reason == "" {
		return ""
	}
	return "not measured in " + text.Some(names) + ": " + reason
}
