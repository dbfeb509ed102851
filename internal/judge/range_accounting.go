package judge

import (
	"context"
	"slices"
	"sync"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/workflow"
)

// accounting traces each changed file of a range to the workflows that changed it.
type accounting struct {
	repo      *git.Repo
	whole     *Gathered
	workflows []*Judgement
}

// unaccounted lists the files of the range's change that some of its workflows do not account for.
func (a *accounting) unaccounted(ctx context.Context, workflows []*Judgement) []string {
	var leftovers []git.File
	for _, j := range a.workflows {
		leftovers = append(leftovers, j.Workflow.Leftovers...)
	}
	isSource := change.SourceFilter(leftovers)
	edits := editsByFile(workflows...)
	var names []string
	for _, c := range a.whole.Facts.Change {
		isLeftover := c.Old == "" && !isSource(git.File{Path: c.Path, Blob: c.New})
		if !isLeftover && !a.explains(ctx, c.Change, edits[c.Path]) {
			names = append(names, c.Path)
		}
	}
	return names
}

// markRedone finds the workflows that fall short of the base's terms, and that the range no longer rests on.
func (a *accounting) markRedone(ctx context.Context) []gates.Judged {
	isSound := func(j *Judgement) bool { return j.Workflow.Status == workflow.Complete && !j.Verdict.FallsShort() }
	sound := slices.DeleteFunc(slices.Clone(a.workflows), func(j *Judgement) bool { return !isSound(j) })
	unproven := sync.OnceValue(func() []string { return a.unaccounted(ctx, sound) })

	var judged []gates.Judged
	for i, j := range a.workflows {
		canReplace := func(later *Judgement) bool {
			effect := later.Workflow.Effect()
			return isSound(later) && (effect == workflow.ChangesCode || effect == j.Workflow.Effect())
		}
		redone := j.Verdict.FallsShort() && slices.ContainsFunc(a.workflows[i+1:], canReplace) && !slices.ContainsFunc(unproven(), j.Changes)
		judged = append(judged, gates.Judged{Facts: j.Facts, Verdict: j.Verdict, Redone: redone})
	}
	return judged
}

// editsByFile returns what the completed workflows did to each file, in their order.
func editsByFile(workflows ...*Judgement) map[string][]git.Change {
	edits := map[string][]git.Change{}
	for _, j := range workflows {
		if j.Workflow.Status != workflow.Complete {
			continue
		}
		for _, c := range j.Facts.Change {
			if !c.Exempt || j.Workflow.Effect() == workflow.ChangesCode {
				edits[c.Path] = append(edits[c.Path], c.Change)
			}
		}
	}
	return edits
}

// explains is leadsTo for a clone, which lacks the versions that a workflow recorded before a rebase.
// Taking the base's later edits out of the branch's versions makes them again, and their ids prove it.
func (a *accounting) explains(ctx context.Context, c git.Change, edits []git.Change) bool {
	if a.leadsTo(ctx, c, edits) {
		return true
	}
	isHere := func(blob git.Blob) bool { return blob == "" || a.repo.Has(ctx, blob) }
	if !slices.ContainsFunc(edits, func(edit git.Change) bool { return !isHere(edit.New) }) {
		return false
	}

	const depth = 8 // each pair of versions costs a merge
	fork := a.whole.View.Seen.Base.Commit
	var oldBases []git.Blob
	for _, edit := range edits {
		if isHere(edit.Old) {
			oldBases = append(oldBases, edit.Old)
		}
	}
	oldBases = append(oldBases, a.repo.History().Versions(ctx, c.Path, depth, fork)...)
	onBranch := append([]git.Blob{c.New}, a.repo.History().Versions(ctx, c.Path, depth, a.repo.Head, fork)...)
	onBranch = slices.Compact(onBranch)
	for _, oldBase := range slices.Compact(oldBases) {
		for _, version := range onBranch {
			a.repo.Merge(ctx, version, c.Old, oldBase) // it keeps the result where Read finds it
		}
		if a.leadsTo(ctx, c, edits) {
			return true
		}
	}
	return false
}

// leadsTo applies edits to the old side of a change, and reports whether they end at its new side.
// An edit either builds on those before it, or was measured from further back and takes their place.
func (a *accounting) leadsTo(ctx context.Context, c git.Change, edits []git.Change) bool {
	reached := []git.Blob{c.Old}
	origins := map[git.Blob]git.Blob{}
	for _, edit := range edits {
		origin, chained := origins[edit.Old]
		if !chained {
			origin = edit.Old
		}
		origins[edit.New] = origin
		if slices.Contains(reached, edit.Old) {
			reached = []git.Blob{edit.New}
			continue
		}

		var next []git.Blob
		try := func(onto, from git.Blob) {
			result, clean := a.apply(ctx, onto, from, edit.New)
			if clean && !slices.Contains(next, result) {
				next = append(next, result)
			}
		}
		for _, version := range reached {
			try(version, edit.Old)
		}
		try(c.Old, origin)
		if len(next) > 0 {
			reached = next
		}
	}
	return slices.Contains(reached, c.New)
}

// apply makes the edit from one version to another on a third, which differs if the base moved on in the same file.
func (a *accounting) apply(ctx context.Context, onto, from, to git.Blob) (result git.Blob, clean bool) {
	if onto == from {
		return to, true
	}
	return a.repo.Merge(ctx, onto, from, to)
}
