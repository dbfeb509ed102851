package change

import (
	"context"
	"maps"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// followUpstream moves the base over the commits that came in from the default branch,
// so that other people's work is no part of the change.
func followUpstream(ctx context.Context, p *project.Project, w *workflow.State, resolved resolvedBase) (resolvedBase, error) {
	defaultBranch, tips := p.Repo.History().DefaultBranch(ctx)
	upstream := newestMergedCommit(ctx, p, tips)
	anchors := []string{resolved.base.Commit}
	if start := resolved.base.Head; start != resolved.base.Commit && p.Repo.History().Resolve(ctx, start) != "" {
		anchors = append(anchors, start)
	}
	fork := p.Repo.History().MergeBase(ctx, upstream, anchors...)
	if fork == "" || fork == upstream {
		return resolved, nil
	}

	incoming, err := p.Repo.History().Commits(ctx, upstream, anchors...)
	if err != nil {
		return resolvedBase{}, err
	}
	reflog := p.Repo.History().Reflog(ctx)
	madeHere := ownCommits(reflog, p.Repo.Branch, defaultBranch)
	own := slices.DeleteFunc(slices.Clone(incoming), func(commit string) bool { return !madeHere[commit] })
	if len(own) == len(incoming) || mayHoldOwnWork(ctx, p, w, reflog, upstream, defaultBranch) {
		return resolved, nil
	}
	ownPaths, err := p.Repo.History().Touched(ctx, own)
	if err != nil {
		return resolvedBase{}, err
	}
	return moveBase(ctx, p, w, resolved, upstreamMove{from: fork, to: upstream, ownPaths: ownPaths})
}

// newestMergedCommit returns the newest commit of the default branch, local or remote, that HEAD holds.
func newestMergedCommit(ctx context.Context, p *project.Project, tips []string) string {
	var newest string
	for _, tip := range slices.Compact(tips) {
		shared := p.Repo.History().MergeBase(ctx, tip, p.Repo.History().Heads()...)
		if newest == "" || shared != "" && isAncestor(ctx, p, newest, shared) {
			newest = shared
		}
	}
	return newest
}

// ownCommits picks from the reflog, which runs from the newest step back, the commits that were made
// for the work in hand: on its branch, or on one that its branch was made from. A commit made
// during a visit to the default branch is someone else's business.
func ownCommits(reflog []git.Step, current, defaultBranch string) map[string]bool {
	firstArrival := map[string]int{}
	for i, step := range reflog {
		firstArrival[step.To] = i
	}
	// On the default branch or a detached HEAD, the work may have come from any side branch.
	anySideBranch := current == defaultBranch || current == ""

	own := map[string]bool{}
	lineage := current
	checkedOut := current
	for i, step := range reflog {
		if step.Made && (checkedOut == lineage || anySideBranch && checkedOut != defaultBranch) {
			own[step.Commit] = true
		}
		if step.To == "" {
			continue // not a checkout
		}
		checkedOut = step.From
		stayedOnCommit := i+1 < len(reflog) && reflog[i+1].Commit == step.Commit
		branchedOff := firstArrival[step.To] == i && stayedOnCommit
		if branchedOff && (step.To == lineage || lineage == "") {
			lineage = step.From
		}
	}
	return own
}

// mayHoldOwnWork reports whether upstream could hold the workflow's commits without
// this checkout knowing, because they were made elsewhere. The base then stays.
func mayHoldOwnWork(ctx context.Context, p *project.Project, w *workflow.State, reflog []git.Step, upstream, defaultBranch string) bool {
	if len(reflog) == 0 {
		return p.Repo.Branch == defaultBranch
	}
	oldest := reflog[len(reflog)-1]
	return !oldest.Made && isAncestor(ctx, p, upstream, oldest.Commit) && CommitHoldsRecord(ctx, p, w, upstream)
}

// upstreamMove is the stretch of the default branch that the base moves over.
type upstreamMove struct {
	from, to string
	// ownPaths lists the files that the workflow's own commits in that stretch touch.
	ownPaths []string
}

func moveBase(ctx context.Context, p *project.Project, w *workflow.State, resolved resolvedBase, move upstreamMove) (resolvedBase, error) {
	oldTree, err := p.TreeAt(ctx, move.from)
	if err != nil {
		return resolvedBase{}, err
	}
	newTree, err := p.TreeAt(ctx, move.to)
	if err != nil {
		return resolvedBase{}, err
	}

	var taken []git.File
	for _, c := range git.Diff(oldTree, newTree) {
		ours := resolved.tree.Get(c.Path)
		sameAsRecorded := w.Seen != nil && slices.Contains(w.Seen.Change, git.Change{Path: c.Path, Old: ours, New: c.New})
		squashedElsewhere := sameAsRecorded && CommitHoldsRecord(ctx, p, w, move.to)
		if slices.Contains(move.ownPaths, c.Path) || squashedElsewhere {
			continue
		}
		file := git.File{Path: c.Path, Blob: c.New}
		if ours != c.Old && ours != c.New {
			if merged, clean := p.Repo.Merge(ctx, ours, c.Old, c.New); clean {
				file.Blob = merged
			}
		}
		taken = append(taken, file)
	}
	resolved.tree = resolved.tree.With(taken)
	resolved.base.Commit = move.to
	resolved.base.Overlay = git.After(git.Diff(newTree, resolved.tree))
	if incoming, changed := incomingPolicy(ctx, p, move); changed {
		resolved.policy = incoming
	}
	return resolved, nil
}

// incomingPolicy returns the policy that other people's commits brought in. Where that cannot be read,
// nothing comes in: the recorded policy stays in force, and the policy gate shows any difference from it.
func incomingPolicy(ctx context.Context, p *project.Project, move upstreamMove) (policy.Baseline, bool) {
	if slices.ContainsFunc(move.ownPaths, func(name string) bool { return glob.Match(project.PolicyFiles(), name) }) {
		return policy.Baseline{}, false
	}
	after, found, err := p.BaselineAt(ctx, move.to)
	if err != nil || !found {
		return policy.Baseline{}, false
	}
	before, _, err := p.BaselineAt(ctx, move.from)
	return after, err != nil || !samePolicy(before, after)
}

func samePolicy(a, b policy.Baseline) bool {
	if a.Settings.Hash() != b.Settings.Hash() || !maps.Equal(a.Settings.Gates, b.Settings.Gates) {
		return false
	}
	if a.Lock == nil || b.Lock == nil {
		return a.Lock == b.Lock
	}
	return a.Lock.Hash() == b.Lock.Hash()
}
