package lifecycle

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// predecessor is the workflow that a new one follows.
type predecessor struct {
	*workflow.State
	onThisBranch bool
}

// addBase gives a new workflow its base, its exemptions and its policy.
func addBase(ctx context.Context, p *project.Project, start *workflow.Started, ref string, worktree git.Worktree) error {
	// A user who starts afresh is not held up by an earlier record that cannot be read.
	afresh := start.Fresh != nil
	previous, err := findPredecessor(ctx, p, worktree)
	if err != nil && !afresh {
		return err
	}
	if previous != nil {
		start.Leftovers = change.StillUntracked(previous.Leftovers, worktree)
	}
	start.Policy, err = p.Baseline(p.PresentPolicy(worktree.Files))
	if err != nil {
		return err
	}
	start.Base, err = change.BaseAt(ctx, p, ref)
	if err != nil {
		return err
	}
	dirty, err := alreadyChanged(ctx, p, start, worktree)
	if err != nil {
		return err
	}
	if start.Base.Commit == p.Repo.Head {
		start.Base.Overlay, err = uncommittedResults(p, previous, dirty)
		if err != nil && !afresh {
			return err
		}
	}
	start.Exempt = slices.DeleteFunc(git.After(dirty), func(f git.File) bool {
		return layout.Artefact(f.Path) || slices.Contains(start.Base.Overlay, f)
	})

	// A record that has lost its start has no status, and no terms to hand on.
	if previous == nil || previous.Status == workflow.Complete || previous.Status == "" || afresh {
		return nil
	}
	return inherit(ctx, p, start, previous, worktree, dirty)
}

// alreadyChanged lists what was there before the workflow: all that differs from HEAD
// and, for work that changes no code, all that differs from the base.
func alreadyChanged(ctx context.Context, p *project.Project, start *workflow.Started, worktree git.Worktree) ([]git.Change, error) {
	since := start.Base.Commit
	kind, _ := workflow.KindNamed(start.Kind)
	if kind.EffectOf(start.Intent) == workflow.ChangesCode {
		since = p.Repo.Head
	}
	tree, err := p.TreeAt(ctx, since)
	if err != nil {
		return nil, err
	}
	return git.Diff(tree, worktree.Files), nil
}

// parkedOver returns a parked workflow whose changes are still in the tree, so that parking it hides nothing.
func parkedOver(p *project.Project, worktree git.Worktree) (*workflow.Workflow, error) {
	state, err := checkout.Read(p)
	if err != nil {
		return nil, err
	}
	for _, parked := range slices.Backward(state.Parked) {
		remains := func(file git.File) bool { return worktree.Files.Get(file.Path) == file.Blob }
		if slices.ContainsFunc(parked.Changed, remains) {
			return checkout.Select(p, parked.Workflow)
		}
	}
	return nil, nil
}

func findPredecessor(ctx context.Context, p *project.Project, worktree git.Worktree) (*predecessor, error) {
	parked, err := parkedOver(p, worktree)
	if err != nil {
		return nil, err
	}
	if parked != nil {
		return &predecessor{State: &parked.State, onThisBranch: true}, nil
	}
	current, pointer, err := checkout.Current(p)
	if err != nil {
		return nil, err
	}
	if current != nil {
		return &predecessor{State: &current.State, onThisBranch: true}, nil
	}
	if pointer.Start != nil { // its folder was deleted
		deleted := &workflow.State{Started: *pointer.Start, ID: pointer.Workflow, Status: workflow.Running}
		return &predecessor{State: deleted, onThisBranch: true}, nil
	}

	state, err := checkout.Read(p)
	if err != nil {
		return nil, err
	}
	id := state.Last
	if id == "" {
		id, err = workflow.LatestID(p.Store)
		if err != nil {
			return nil, err
		}
	}
	last, err := checkout.OpenIfPresent(p, id)
	if err != nil || last == nil {
		return nil, err
	}
	// This checkout's last workflow has come here if its record was merged in. If the
	// checkout's notes are gone, a record that no commit holds was still made here.
	if change.CommitHoldsRecord(ctx, p, &last.State, p.Repo.Head) {
		return &predecessor{State: &last.State, onThisBranch: state.Last != ""}, nil
	}
	return &predecessor{State: &last.State, onThisBranch: last.Branch == p.Repo.Branch}, nil
}

// uncommittedResults returns the results of completed workflows that no commit holds yet.
func uncommittedResults(p *project.Project, previous *predecessor, dirty []git.Change) ([]git.File, error) {
	if len(dirty) == 0 {
		return nil, nil
	}
	state, err := checkout.Read(p)
	if err != nil {
		return nil, err
	}
	lastCompleted, err := checkout.OpenIfPresent(p, state.Completed)
	if err != nil {
		return nil, err
	}
	results := map[string]git.Change{}
	addResults := func(completion *workflow.Completed) {
		if completion == nil {
			return
		}
		for _, result := range completion.Uncommitted {
			results[result.Path] = result
		}
	}
	if previous != nil {
		addResults(previous.Completion)
	}
	if lastCompleted != nil {
		addResults(lastCompleted.Completion)
	}

	var overlay []git.File
	for _, c := range dirty {
		if result, found := results[c.Path]; found && result.Old == c.Old {
			overlay = append(overlay, git.File{Path: c.Path, Blob: result.New})
		}
	}
	return overlay, nil
}

// inherit carries an unfinished workflow's terms over, if its changes are still there.
func inherit(
	ctx context.Context, p *project.Project, start *workflow.Started, previous *predecessor, worktree git.Worktree, dirty []git.Change,
) error {
	reopened := *previous.State
	reopened.Status = workflow.Running
	view, err := change.Measure(ctx, p, &reopened, worktree)
	if err != nil {
		return err
	}
	// While it runs on this branch, all that changed is its doing. Otherwise its record must say so.
	live := !previous.Ended() && (previous.onThisBranch || previous.Base.Head == p.Repo.Head)
	changesRemain := slices.ContainsFunc(view.Work(), func(c git.Change) bool { return previous.made(c, dirty, live) })
	abandonedWithDrift := previous.Abandonment != nil && previous.Abandonment.PolicyDrifted
	driftRemains := (live || abandonedWithDrift) && len(view.Baseline.Drift(start.Policy)) > 0
	if !changesRemain && !driftRemains {
		return nil
	}

	start.Inherits = previous.ID
	start.Policy = view.Baseline
	if !changesRemain {
		return nil
	}
	asked := start.Base.Commit
	reachesFurtherBack := asked != p.Repo.Head && p.Repo.History().MergeBase(ctx, asked, view.Seen.Base.Commit) == asked
	if !reachesFurtherBack {
		start.Base = view.Seen.Base
	}
	start.Exempt = previous.Exempt
	if len(start.Allow) == 0 {
		start.Allow = previous.Allow
	}
	return keepFixIntent(p, start, previous.State)
}

// keepFixIntent holds work that goes on with an unfinished fix to the proof that a fix owes, whatever its kind.
func keepFixIntent(p *project.Project, start *workflow.Started, previous *workflow.State) error {
	kind, _ := workflow.KindNamed(start.Kind)
	if start.Intent == workflow.Fix || kind.EffectOf(start.Intent) != workflow.ChangesCode {
		return nil
	}
	visited := map[string]bool{}
	for previous.Intent != workflow.Fix { // work that changes no code may stand between the two
		if previous.Inherits == "" || visited[previous.Inherits] {
			return nil
		}
		visited[previous.Inherits] = true
		earlier, err := checkout.OpenIfPresent(p, previous.Inherits)
		if err != nil || earlier == nil {
			return err
		}
		previous = &earlier.State
	}
	start.Intent = workflow.Fix
	p.Notify("this work goes on with the changes of the unfinished fix " + previous.ID + ", so its intent stays fix")
	return nil
}

// made reports whether a change since the predecessor's base is its doing.
func (previous *predecessor) made(c git.Change, dirty []git.Change, live bool) bool {
	samePath := func(other git.Change) bool { return other.Path == c.Path }
	isDirty := slices.ContainsFunc(dirty, samePath)
	switch {
	case isDirty && slices.Contains(previous.Exempt, git.File{Path: c.Path, Blob: c.New}):
		return false // it will be in the new workflow's change anyway
	case live || previous.Seen == nil:
		return live
	case isDirty:
		return slices.ContainsFunc(previous.Seen.Change, samePath)
	}
	return previous.onThisBranch && slices.Contains(previous.Seen.Change, c)
}
