package gates

import (
	"fmt"
	"slices"

	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/workflow"
)

func scopeGate() definition {
	return definition{
		id:            "scope",
		purpose:       "The change stays within its intent, its paths and the project's rules.",
		rule:          judgeScope,
		appliesToBare: always,
		level:         blocks,
		waivable:      true,
		urgency:       urgencyScope,
		overRange:     func(d definition, r *Range) Gate { return worse(asRecorded(d, r), onWholeChange(d, r)) },
		taintsRange:   true,
	}
}

func judgeScope(f *Facts) outcome {
	outOfBounds := outOfBoundsFindings(f)
	forbidden, warnings := ruleFindings(f)
	for _, name := range f.Hidden {
		warnings = append(warnings, Finding{
			Path:    name,
			Message: "this source is ignored by a rule that the change adds, so no commit will hold it",
			Key:     "ignored:" + name,
		})
	}

	// A grant's bounds cannot be amended.
	consentTo := waiveCommand("scope")
	if len(outOfBounds) > 0 && f.Workflow.Grant == "" {
		consentTo = amendCommand(f)
	}
	blocking := slices.Concat(outOfBounds, forbidden)
	bounded := f.Workflow != nil && f.Workflow.Bounds(f.Grant).Any()
	switch {
	case len(blocking) > 0:
		return foundAll(failed, blocking).with(warnings...).then("undo that change").orConsent(consentTo)
	case f.Uncertain != "" && bounded:
		return found(failed, "%s", f.Uncertain).with(Finding{Message: f.Uncertain, Key: "uncertain"}).then("git fetch --unshallow")
	case len(warnings) > 0:
		return foundAll(warning, warnings).then("undo that change").orConsent(consentTo)
	}
	return found(passed, "the change is within bounds")
}

func outOfBoundsFindings(f *Facts) []Finding {
	if f.Workflow == nil {
		return nil
	}
	var findings []Finding
	bounds := f.Workflow.Bounds(f.Grant)
	for _, c := range f.Change {
		why := bounds.Refusal(f.Policy.Policy, c.Path)
		isScratch := bounds.NoChange && c.Old == "" && layout.Scratch(c.Path)
		if why != "" && !c.Exempt && !c.AddsOnlyTests && !isScratch {
			findings = append(findings, Finding{Path: c.Path, Message: c.Verb() + ", but " + why, Key: c.Path})
		}
	}
	return findings
}

func ruleFindings(f *Facts) (forbidden, warnings []Finding) {
	for _, violation := range f.Violations {
		finding := Finding{
			Path:    violation.Path,
			Line:    violation.Line,
			Message: "breaks the project rule " + violation.Rule,
			Key:     fmt.Sprintf("%s:%s:%d", violation.Rule, violation.Path, violation.Line),
		}
		if violation.Blocks {
			forbidden = append(forbidden, finding)
		} else {
			warnings = append(warnings, finding)
		}
	}
	return forbidden, warnings
}

func amendCommand(f *Facts) consentCommand {
	if f.Effect() != workflow.ChangesCode {
		return widenCommand("zl workflow amend --intent fix")
	}
	return widenCommand("zl workflow amend --allow GLOB")
}
