package gates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// The gates in this file are about what was written and what was changed.

func note(gate, what string) string {
	return "zl workflow continue --gate " + gate + ` --note "` + what + `"`
}

// authored judges the file that is marked for a gate.
func authored(f *Facts, gate, what string) outcome {
	mark, marked := f.Workflow.Marks[gate]
	switch {
	case !marked:
		return found(failed, "no %s is marked", strings.ToLower(what)).then(note(gate, "THE "+what))
	case f.Authored[gate] == "":
		return found(failed, "%s is gone", mark.Path).then(note(gate, "THE "+what))
	case f.Authored[gate] != mark.Digest:
		return found(failed, "%s was rewritten after it was marked", mark.Path).then("zl workflow continue --gate " + gate)
	}
	return found(passed, "%s", mark.Path)
}

func plan(f *Facts) outcome {
	_, marked := f.Workflow.Marks["plan"]
	switch kind := f.Workflow.Spec(); {
	case len(f.PlanProblems) > 0:
		findings := findingsOf(f.PlanProblems)
		return found(failed, "%s", summarise(findings)).with(findings...).then("zl plan validate")
	case marked:
	case f.Intent == workflow.Fix && !f.Large:
		return found(passed, "a fix of up to %d lines needs none", f.Policy.Workflow.SmallChangeLines)
	case f.Intent == workflow.Fix:
		return found(failed, "the fix changes more than %d lines, and no plan is marked", f.Policy.Workflow.SmallChangeLines).then(note("plan", "THE CAUSE AND THE PLAN"))
	case !kind.Plan:
		return found(passed, "not required")
	}
	if f.Workflow.Kind == "debug" {
		return authored(f, "plan", "DIAGNOSIS")
	}
	return authored(f, "plan", "PLAN")
}

func changesCode(f *Facts) bool {
	return slices.ContainsFunc(f.Change, func(c Changed) bool { return !layout.Prose(f.Policy.Policy, c.Path) })
}

func implementation(f *Facts) outcome {
	switch {
	case len(f.Unfinished) > 0:
		return found(failed, "milestone %s has unfinished work: %s", f.Workflow.Milestone, text.Some(f.Unfinished)).then("zl workflow switch " + f.Unfinished[0])
	case f.Effect() != workflow.ChangesCode:
		return found(passed, "not required")
	case f.Workflow != nil && f.Workflow.Claimed():
		return found(remark, "the change is not on record")
	case len(f.Tasks.In(taskplan.Done)) < len(f.Tasks):
		return openTasks(f)
	case len(f.Change) == 0 && (f.Workflow != nil || f.Intent == workflow.Fix):
		return found(failed, "nothing has changed since the base").then("make the change, then: zl check")
	case f.Intent == workflow.Fix && !changesCode(f):
		return found(failed, "the fix changes only documents").then("fix the code, then: zl check; work on documents alone is a zl execute-phase")
	}
	return found(passed, "%s changed", text.Count(len(f.Change), "file"))
}

func openTasks(f *Facts) outcome {
	open, next := f.Tasks.In(taskplan.Claimed, taskplan.Ready, taskplan.Waiting), "zl plan validate"
	switch ready, claimed := f.Tasks.In(taskplan.Ready), f.Tasks.In(taskplan.Claimed); {
	case len(f.PlanProblems) > 0:
	case len(ready) > 0:
		next = "zl task claim " + shell.Quote(ready[0].ID) + " --agent NAME"
	case len(claimed) > 0:
		next = "zl task done " + shell.Quote(claimed[0].ID) + " --agent " + shell.Quote(claimed[0].Claim.Agent)
	}
	return found(failed, "%d of %s not done: %s", len(open), text.Count(len(f.Tasks), "task"), text.Some(open.IDs())).then(next)
}

func findingsOf(messages []string) (findings []Finding) {
	for _, message := range messages {
		findings = append(findings, Finding{Message: message})
	}
	return findings
}

func scope(f *Facts) outcome {
	var outside, remarks []Finding
	bounded := false
	if f.Workflow != nil {
		bounds := f.Workflow.Bounds(f.Grant)
		bounded = bounds.Any()
		for _, c := range f.Change {
			if why := bounds.Refusal(f.Policy.Policy, c.Path); why != "" && !c.Exempt {
				outside = append(outside, Finding{Path: c.Path, Message: c.Verb() + ", but " + why, Key: c.Path})
			}
		}
	}
	beyondBounds := len(outside) > 0
	for _, v := range f.Violations {
		finding := Finding{Path: v.Path, Line: v.Line, Message: "breaks the project rule " + v.Rule, Key: fmt.Sprint(v.Rule, ":", v.Path, ":", v.Line)}
		if v.Blocks {
			outside = append(outside, finding)
		} else {
			remarks = append(remarks, finding)
		}
	}
	for _, name := range f.Hidden {
		remarks = append(remarks, Finding{Path: name, Message: "this source is ignored by a rule that the change adds, so no commit will hold it", Key: "ignored:" + name})
	}
	switch {
	case len(outside) > 0:
		o := found(failed, "%s", summarise(outside)).with(outside...).with(remarks...).then("undo that change" + orWaive + waiver("scope"))
		if beyondBounds && f.Workflow.Grant == "" {
			o.next = "undo that change" + orWaive + "zl workflow amend " + widening(f) + " " + userWords
		}
		return o
	case f.Uncertain != "" && bounded:
		return found(failed, "%s", f.Uncertain).with(Finding{Message: f.Uncertain, Key: "uncertain"}).then("git fetch --unshallow")
	case len(remarks) > 0:
		return found(warning, "%s", summarise(remarks)).with(remarks...).then("undo that change" + orWaive + waiver("scope"))
	}
	return found(passed, "the change is within bounds")
}

func widening(f *Facts) string {
	if f.Effect() != workflow.ChangesCode {
		return "--intent fix"
	}
	return "--allow GLOB"
}

// summarise gives the first finding and counts the rest.
func summarise(findings []Finding) string {
	summary := findings[0].Message
	if findings[0].Path != "" {
		summary = findings[0].Place() + ": " + summary
	}
	if len(findings) > 1 {
		summary += fmt.Sprintf(" (and %d more)", len(findings)-1)
	}
	return summary
}

// Place is the finding's file, with its line if it has one.
func (f Finding) Place() string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}
