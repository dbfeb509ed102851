package govern

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/workflow"
)

// standingWaivers narrows each workflow's waivers to the findings that still mean what the user saw.
// A finding's key cannot tell: a check without a report has one key for every failure.
func (p *Project) standingWaivers(ctx context.Context, r *Reviewed, ungoverned []string) (standing []workflow.Waived, lapsed []gates.Lapse) {
	for i, j := range r.Workflows {
		if j.Workflow.Status != workflow.Complete || len(j.Facts.Waivers) == 0 {
			continue
		}
		stray := slices.Concat(ungoverned, p.undone(ctx, r, j))
		for _, waiver := range j.Facts.Waivers {
			var files []string
			waiver.Findings = slices.DeleteFunc(slices.Clone(waiver.Findings), func(key string) bool {
				against := p.overtaking(j, r.Workflows[i+1:], stray, waiver.Gate, key)
				files = append(files, against...)
				return len(against) > 0
			})
			if standing = append(standing, waiver); len(files) > 0 {
				slices.Sort(files)
				lapsed = append(lapsed, gates.Lapse{Workflow: j.Workflow.ID, Gate: waiver.Gate, Files: slices.Compact(files)})
			}
		}
	}
	return standing, lapsed
}

// undone lists the files of a workflow's change that were put back as the base has them, by no workflow.
func (p *Project) undone(ctx context.Context, r *Reviewed, j *Judgement) (names []string) {
	steps := stepsOf(r.Workflows...)
	for name := range stepsOf(j) {
		blob := r.view.files.Get(name)
		if !changes(r.Judgement, name) && !p.leadsTo(ctx, git.Change{Path: name, Old: blob, New: blob}, steps[name]) {
			names = append(names, name)
		}
	}
	return names
}

func changes(j *Judgement, name string) bool {
	return slices.ContainsFunc(j.Facts.Change, func(c gates.Changed) bool { return c.Path == name })
}

// overtaking lists the changed files that j's waiver of one finding cannot answer for.
func (p *Project) overtaking(j *Judgement, later []*Judgement, stray []string, gate, key string) []string {
	settings := j.Facts.Policy.Policy
	name, _, _ := strings.Cut(key, ": ")
	check, ofCheck := settings.Checks[name]
	matters := func(file string) bool {
		return !layout.Prose(settings, file) && (!ofCheck || glob.Match(check.Paths, file))
	}
	// Later workflows answer for their own findings, and so do no harm unless they alter the very thing that was waived.
	reworked := slices.Collect(maps.Keys(stepsOf(later...)))
	switch gate {
	case "verification":
		if ofCheck && p.content(j.view, check) == j.Workflow.Completion.Contents[name] {
			return nil
		}
	case "tests":
		reworked = slices.DeleteFunc(reworked, func(file string) bool {
			return !changes(j, file) || !layout.Test(settings, file) && !layout.Harness(settings, file)
		})
	default: // these findings are about the workflow's own files
		reworked, matters = nil, func(file string) bool { return changes(j, file) }
	}
	return slices.DeleteFunc(slices.Concat(stray, reworked), func(file string) bool { return !matters(file) })
}
