package gates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
)

// The gates in this file are about the documents that work rests on.

func docs(f *Facts) outcome {
	var stale []Finding
	var first trace.Standing
	for _, s := range f.Citations {
		if s.Problem == "" {
			continue
		}
		if len(stale) == 0 {
			first = s
		}
		finding := Finding{Path: s.Path, Line: s.Line, Message: s.Problem}
		if s.Before+s.After != "" {
			finding.Diff = "-" + text.Line(cmp.Or(s.Before, "(the earlier text is not on this machine)")) + "\n+" + text.Line(s.After)
		}
		stale = append(stale, finding)
	}
	switch {
	case len(stale) > 0:
		next := `check that the work still holds, then: zl evidence record "WHAT YOU FOUND" --retract ` + shell.Quote(first.String())
		if first.After != "" {
			next += " --source " + shell.Quote(first.Now.String())
		}
		return found(failed, "%s", summarise(stale)).with(stale...).then(next)
	case len(f.Citations) > 0:
		return found(passed, "%s still as cited", text.Count(len(f.Citations), "passage"))
	case !f.HasDocuments:
		return found(warning, "the project has no documents to check the work against").
			then("add documents under docs/, or set gates.docs to off in " + planning.ManifestFile + " before starting")
	}
	return found(passed, "the work cites no document")
}

func requirements(f *Facts) outcome {
	var open []Finding
	var next string
	for _, name := range f.Workflow.Requirements {
		traced, onRecord := f.Workflow.Traces[name]
		problem, step := "", "zl check"
		// A proof stands while its check has passed on this content.
		proven := slices.ContainsFunc(traced.Proofs, func(proof trace.Proof) bool {
			return slices.ContainsFunc(f.Checks, func(c Check) bool {
				return c.Name == proof.Check && (f.Rerun || slices.ContainsFunc(c.Runs, func(run evidence.Run) bool { return run.ID == proof.Run }))
			})
		})
		switch {
		case !onRecord:
			problem = "has not been traced"
		case traced.ID == "":
			problem, step = "is "+traced.State+" in the documents", "zl trace query "+shell.Quote(name)
		case traced.State == trace.Suspect || f.Rewritten[name]:
			problem, step = "is suspect: its text has changed, and its tests have not", "bring its tests up to date, then: zl check"
		case traced.State == trace.Uncovered:
			problem, step = "has no linked test", "name it in the test that covers it, then: zl check"
		case !proven:
			problem = "has no linked test that a report shows passing on this content"
		}
		if problem != "" {
			open, next = append(open, Finding{Path: traced.Path, Line: traced.Line, Message: name + " " + problem, Key: fmt.Sprint(name, ":", traced.Digest)}), cmp.Or(next, step)
		}
	}
	if len(open) > 0 {
		return found(failed, "%s", summarise(open)).with(open...).then(next + orWaive + waiver("requirements"))
	}
	if len(f.Workflow.Requirements) == 0 {
		return found(passed, "none named")
	}
	return found(passed, "a linked test passed for %s", strings.Join(f.Workflow.Requirements, ", "))
}
