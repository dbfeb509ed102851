package gates

import (
	"cmp"
	"slices"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

func docsGate() definition {
	return definition{
		id:            "docs",
		purpose:       "The documents that the work cites still say what they said.",
		rule:          judgeDocs,
		level:         blocks,
		bindsMigrated: true,
		overRange:     byRangeRule(judgeDocsChangedAfterwards),
		lastInRange:   true,
	}
}

func judgeDocs(f *Facts) outcome {
	stale := slices.DeleteFunc(slices.Clone(f.Citations), func(s trace.Standing) bool { return s.Problem == "" })
	switch {
	case len(stale) > 0:
		return foundAll(failed, staleCitationFindings(stale)).then(reciteCommand(stale[0]))
	case len(f.Citations) > 0:
		return found(passed, "%s still as cited", text.Count(len(f.Citations), "passage"))
	case !f.HasDocuments:
		return found(warning, "the project has no documents to check the work against").
			then("add documents under docs/, or set gates.docs to off in " + planning.ManifestFile + " before starting")
	}
	return found(passed, "the work cites no document")
}

func staleCitationFindings(stale []trace.Standing) []Finding {
	var findings []Finding
	for _, s := range stale {
		finding := Finding{Path: s.Path, Line: s.Line, Message: s.Problem}
		if s.Before != "" || s.After != "" {
			before := cmp.Or(s.Before, "(the earlier text is not on this machine)")
			finding.Diff = "-" + text.Line(before) + "\n+" + text.Line(s.After)
		}
		findings = append(findings, finding)
	}
	return findings
}

func reciteCommand(s trace.Standing) string {
	command := `check that the work still holds, then: zl evidence record "WHAT YOU FOUND" --retract ` + shell.Quote(s.String())
	if s.After != "" {
		command += " --source " + shell.Quote(s.Now.String())
	}
	return command
}

// judgeDocsChangedAfterwards asks whether text that the range's workflows cite was changed outside a workflow.
func judgeDocsChangedAfterwards(r *Range) outcome {
	if len(r.Whole.Citations) == 0 {
		return found(passed, "no cited document has changed outside a workflow")
	}
	return judgeDocs(r.Whole).then("check the work against the new text, in: " + r.startCommand())
}
