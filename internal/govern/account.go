package govern

import (
	"context"
	"slices"
	"sync"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/workflow"
)

// ungoverned lists the files of a range's change that the workflows do not account for.
func (p *Project) ungoverned(ctx context.Context, r *Reviewed, workflows []*Judgement) (names []string) {
	var leftovers []git.File
	for _, j := range r.Workflows {
		leftovers = append(leftovers, j.Workflow.Leftovers...)
	}
	isSource, steps := sourceFilter(leftovers), stepsOf(workflows...)
	for _, c := range r.Facts.Change {
		if (c.Old != "" || isSource(git.File{Path: c.Path, Blob: c.New})) && !p.accounts(ctx, r.view.seen.Base.Commit, c.Change, steps[c.Path]) {
			names = append(names, c.Path)
		}
	}
	return names
}

// markRedone finds the workflows that fall short of the base's terms, and that the range no longer rests on.
func (p *Project) markRedone(ctx context.Context, r *Reviewed) (judged []gates.Judged) {
	isSound := func(j *Judgement) bool { return j.Workflow.Status == workflow.Complete && !j.Verdict.FallsShort() }
	sound := slices.DeleteFunc(slices.Clone(r.Workflows), func(j *Judgement) bool { return !isSound(j) })
	unproven := sync.OnceValue(func() []string { return p.ungoverned(ctx, r, sound) })
	for i, j := range r.Workflows {
		followed := slices.ContainsFunc(r.Workflows[i+1:], func(later *Judgement) bool {
			return isSound(later) && (later.Workflow.Effect() == workflow.ChangesCode || later.Workflow.Effect() == j.Workflow.Effect())
		})
		redone := followed && j.Verdict.FallsShort() && !slices.ContainsFunc(unproven(), func(name string) bool { return changes(j, name) })
		judged = append(judged, gates.Judged{Facts: j.Facts, Verdict: j.Verdict, Redone: redone})
	}
	return judged
}

// stepsOf returns what the completed workflows did to each file, in their order.
func stepsOf(workflows ...*Judgement) map[string][]git.Change {
	steps := map[string][]git.Change{}
	for _, j := range workflows {
		for _, c := range j.Facts.Change {
			if j.Workflow.Status == workflow.Complete && (!c.Exempt || j.Workflow.Effect() == workflow.ChangesCode) {
				steps[c.Path] = append(steps[c.Path], c.Change)
			}
		}
	}
	return steps
}

// accounts is leadsTo for a clone, which lacks the versions that a workflow recorded before a rebase.
// Taking the base's later edits out of the branch's versions makes them again, and their ids prove it.
func (p *Project) accounts(ctx context.Context, fork string, c git.Change, steps []git.Change) bool {
	if p.leadsTo(ctx, c, steps) {
		return true
	}
	var bases []git.Blob
	missing := false
	for _, step := range steps {
		if _, err := p.Repo.Read(ctx, step.Old); err == nil {
			bases = append(bases, step.Old)
		}
		_, err := p.Repo.Read(ctx, step.New)
		missing = missing || err != nil
	}
	if !missing {
		return false
	}
	const depth = 8 // each pair of versions costs a merge
	versions := slices.Compact(append([]git.Blob{c.New}, p.Repo.Versions(ctx, c.Path, depth, p.Repo.Head, fork)...))
	for _, base := range slices.Compact(append(bases, p.Repo.Versions(ctx, c.Path, depth, fork)...)) {
		for _, version := range versions {
			p.Repo.Merge(ctx, version, c.Old, base) // it keeps the result where Read finds it
		}
		if p.leadsTo(ctx, c, steps) {
			return true
		}
	}
	return false
}

// leadsTo plays steps onto the old side of a change, and reports whether they end at its new side.
// A step either builds on those before it, or was measured from further back and takes their place.
func (p *Project) leadsTo(ctx context.Context, c git.Change, steps []git.Change) bool {
	reached := []git.Blob{c.Old}
	origins := map[git.Blob]git.Blob{}
	for _, step := range steps {
		origin, chained := origins[step.Old]
		if !chained {
			origin = step.Old
		}
		origins[step.New] = origin
		if slices.Contains(reached, step.Old) {
			reached = []git.Blob{step.New}
			continue
		}
		var next []git.Blob
		play := func(onto, from git.Blob) {
			result, clean := step.New, true
			if onto != from { // the base moved on in the same file
				result, clean = p.Repo.Merge(ctx, onto, from, step.New)
			}
			if clean && !slices.Contains(next, result) {
				next = append(next, result)
			}
		}
		for _, version := range reached {
			play(version, step.Old)
		}
		if play(c.Old, origin); len(next) > 0 {
			reached = next
		}
	}
	return slices.Contains(reached, c.New)
}
