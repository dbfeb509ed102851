package judge

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/workflow"
)

// standingWaivers narrows each workflow's waivers to the findings that still mean what the user saw.
// A finding's key cannot tell: a check without a report has one key for every failure.
func (a *accounting) standingWaivers(ctx context.Context, ungoverned []string) (standing []workflow.Waived, lapsed []gates.Lapse) {
	for i, j := range a.workflows {
		waivers := waiversInEffect(j)
		if j.Workflow.Status != workflow.Complete || len(waivers) == 0 {
			continue
		}
		since := laterChanges{
			stray:    slices.Concat(ungoverned, a.undone(ctx, j)),
			reworked: slices.Collect(maps.Keys(editsByFile(a.workflows[i+1:]...))),
		}
		for _, waiver := range waivers {
			var holding, voidedBy []string
			for _, key := range waiver.Findings {
				files := since.voiding(j, waiver, key)
				if len(files) == 0 {
					holding = append(holding, key)
				}
				voidedBy = append(voidedBy, files...)
			}
			waiver.Findings = holding
			standing = append(standing, waiver)
			if len(voidedBy) > 0 {
				slices.Sort(voidedBy)
				lapsed = append(lapsed, gates.Lapse{Workflow: j.Workflow.ID, Gate: waiver.Gate, Files: slices.Compact(voidedBy)})
			}
		}
	}
	return standing, lapsed
}

// waiversInEffect returns the waivers that a workflow's verdict rests on, each with the keys of the findings that it covers.
// From a range's base, the edit to a test can look otherwise than it did from the workflow's, so its digest alone will not do.
func waiversInEffect(j *Judgement) []workflow.Waived {
	waivers := slices.Clone(j.Facts.Waivers)
	present := gates.TestEdits(j.Verdict.Gate("tests").Findings)
	for _, waiver := range j.Facts.TestWaivers {
		if waiver.Change == j.Facts.ChangeDigest {
			continue
		}
		waiver.Findings = keep(slices.Sorted(maps.Keys(waiver.Edits)), func(key string) bool { return present[key] == waiver.Edits[key] })
		if len(waiver.Findings) > 0 {
			waivers = append(waivers, waiver)
		}
	}
	return waivers
}

// undone lists the files of a workflow's change that were put back as the base has them, by no workflow.
func (a *accounting) undone(ctx context.Context, j *Judgement) []string {
	edits := editsByFile(a.workflows...)
	var names []string
	for name := range editsByFile(j) {
		blob := a.whole.View.Files.Get(name)
		if !a.whole.Changes(name) && !a.leadsTo(ctx, git.Change{Path: name, Old: blob, New: blob}, edits[name]) {
			names = append(names, name)
		}
	}
	return names
}

// laterChanges lists the files that changed after a workflow: outside any workflow, and in later ones.
type laterChanges struct {
	stray, reworked []string
}

// voiding lists the changed files that j's waiver of one finding cannot answer for.
// Later workflows answer for their own findings, and so do no harm unless they alter the very thing that was waived.
func (l laterChanges) voiding(j *Judgement, waiver workflow.Waived, key string) []string {
	settings := j.Facts.Policy.Policy
	checkName, _, _ := strings.Cut(key, ": ")
	check, isAboutCheck := settings.Checks[checkName]
	affectsCheck := func(file string) bool {
		return !layout.Prose(settings, file) && (!isAboutCheck || glob.Match(check.Paths, file))
	}
	switch waiver.Gate {
	case "verification":
		if isAboutCheck && j.View.ContentOf(check) == j.Workflow.Completion.Contents[checkName] {
			return nil
		}
		return keep(slices.Concat(l.stray, l.reworked), affectsCheck)
	case "tests":
		isWaivedTest := func(file string) bool {
			return j.Changes(file) && (layout.Test(settings, file) || layout.Harness(settings, file))
		}
		reworkedTests := keep(l.reworked, isWaivedTest)
		// A changed expectation names its test, and stands as long as nobody touches that.
		if isExpectation(j, checkName, key) {
			return slices.Concat(keep(l.stray, isWaivedTest), reworkedTests)
		}
		return keep(slices.Concat(l.stray, reworkedTests), affectsCheck)
	}
	return keep(l.stray, j.Changes) // the other gates' findings are about the workflow's own files
}

// isExpectation is false for a check without a report, whose one finding stands for all its tests.
func isExpectation(j *Judgement, checkName, key string) bool {
	return slices.ContainsFunc(j.Verdict.Gate("tests").Findings, func(f gates.Finding) bool {
		return f.Key == key && f.Kind == evidence.Expectation && f.Test != "" && f.Test != checkName && f.Path != ""
	})
}

func keep(names []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) })
}
