package gates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/trace"
)

func requirementsGate() definition {
	return definition{
		id:        "requirements",
		purpose:   "Each requirement that the work names has a linked test that passed.",
		rule:      judgeRequirements,
		level:     blocks,
		waivable:  true,
		overRange: asRecorded,
	}
}

func judgeRequirements(f *Facts) outcome {
	if f.Workflow == nil || len(f.Workflow.Requirements) == 0 {
		return notJudged("none named")
	}
	var open []Finding
	var firstWork string
	for _, name := range f.Workflow.Requirements {
		problem, work := requirementProblem(f, name)
		if problem == "" {
			continue
		}
		traced := f.Workflow.Traces[name]
		open = append(open, Finding{Path: traced.Path, Line: traced.Line, Message: name + " " + problem, Key: name + ":" + traced.Digest})
		firstWork = cmp.Or(firstWork, work)
	}
	if len(open) > 0 {
		return foundAll(failed, open).then(firstWork).orConsent(waiveCommand("requirements"))
	}
	return found(passed, "a linked test passed for %s", strings.Join(f.Workflow.Requirements, ", "))
}

// requirementProblem says what a requirement lacks and how to supply it. The problem is empty if it is proven.
func requirementProblem(f *Facts, name string) (problem, work string) {
	traced, onRecord := f.Workflow.Traces[name]
	switch {
	case !onRecord:
		return "has not been traced", "zl check"
	case traced.ID == "":
		return "is " + traced.State + " in the documents", "zl trace query " + shell.Quote(name)
	case traced.State == trace.Suspect || f.Rewritten[name]:
		return "is suspect: its text has changed, and its tests have not", "bring its tests up to date, then: zl check"
	case traced.State == trace.Uncovered:
		return "has no linked test", "name it in the test that covers it, then: zl check"
	case !slices.ContainsFunc(traced.Proofs, f.proofStands):
		return "has no linked test that a report shows passing on this content", "zl check"
	}
	return "", ""
}

// proofStands reports whether the run behind a proof is one on the present content.
func (f *Facts) proofStands(proof trace.Proof) bool {
	for _, c := range f.Checks {
		if c.Name != proof.Check {
			continue
		}
		return f.Rerun || slices.ContainsFunc(c.Runs, func(run evidence.Run) bool { return run.ID == proof.Run })
	}
	return false
}
