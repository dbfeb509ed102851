package govern

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// ground is where a workflow's change is measured from, as things stand now.
type ground struct {
	base   workflow.Base
	tree   git.Tree
	policy policy.Baseline
	// rebuilt says that the base's commit is not here, so tree was pieced together from the record.
	rebuilt bool
}

func (p *Project) groundOf(ctx context.Context, w *workflow.State) (ground, error) {
	g := ground{base: w.Base, policy: w.Policy}
	if origin := w.Origin; origin != nil && g.base.Commit != origin.Base.Commit &&
		p.Repo.MergeBase(ctx, g.base.Commit, p.Repo.Heads()...) != g.base.Commit && p.Repo.MergeBase(ctx, origin.Base.Head, p.Repo.Head) == origin.Base.Head {
		g.base, g.policy = origin.Base, origin.Policy // the merge that moved the base was undone
	}
	tree, err := p.treeAt(ctx, g.base.Commit)
	if err != nil {
		if tree, err = p.treeAt(ctx, p.Repo.Head); w.Seen != nil {
			tree = tree.With(git.Before(w.Seen.Change))
		}
		g.tree, g.rebuilt = tree, true
		return g, err
	}
	g.tree = tree.With(g.base.Overlay)
	if heads := p.Repo.Heads(); g.base.Head == "" || len(heads) == 1 && heads[0] == g.base.Head {
		return g, nil
	}
	return p.followUpstream(ctx, w, g)
}

// followUpstream moves the base over the commits that came in from the default branch.
func (p *Project) followUpstream(ctx context.Context, w *workflow.State, g ground) (ground, error) {
	defaultBranch, tips := p.Repo.DefaultBranch(ctx)
	var upstream string
	for _, tip := range slices.Compact(tips) {
		if shared := p.Repo.MergeBase(ctx, tip, p.Repo.Heads()...); upstream == "" || shared != "" && p.Repo.MergeBase(ctx, shared, upstream) == upstream {
			upstream = shared
		}
	}
	anchors := []string{g.base.Commit}
	if g.base.Head != g.base.Commit && p.Repo.Resolve(ctx, g.base.Head) != "" {
		anchors = append(anchors, g.base.Head)
	}
	fork := p.Repo.MergeBase(ctx, upstream, anchors...)
	if fork == "" || fork == upstream {
		return g, nil
	}
	incoming, err := p.Repo.Commits(ctx, upstream, anchors...)
	if err != nil {
		return g, err
	}
	reflog := p.Repo.Reflog(ctx)
	made := ownCommits(reflog, p.Repo.Branch, defaultBranch)
	own := slices.DeleteFunc(slices.Clone(incoming), func(commit string) bool { return !made[commit] })
	if len(own) == len(incoming) || p.mayBeOwn(ctx, w, reflog, upstream, defaultBranch) {
		return g, nil
	}
	ownPaths, err := p.Repo.Touched(ctx, own)
	if err != nil {
		return g, err
	}
	return p.moveBase(ctx, w, g, fork, upstream, ownPaths)
}

// ownCommits picks from the reflog the commits that were made for the work in
// hand: on its branch, or on one that its branch was made from. A commit made
// during a visit to the default branch is someone else's business.
func ownCommits(reflog []git.Step, current, defaultBranch string) map[string]bool {
	own := map[string]bool{}
	firstArrival := map[string]int{}
	for i, step := range reflog {
		firstArrival[step.To] = i
	}
	lineage, on := current, current
	for i, step := range reflog { // newest first
		if step.Made && (on == lineage || on != defaultBranch && current == defaultBranch || current == "" && on != defaultBranch) {
			own[step.Commit] = true
		}
		if step.To != "" {
			branchedOff := firstArrival[step.To] == i && i+1 < len(reflog) && reflog[i+1].Commit == step.Commit
			if on = step.From; branchedOff && (step.To == lineage || lineage == "") {
				lineage = step.From
			}
		}
	}
	return own
}

// mayBeOwn reports whether upstream could hold the workflow's commits without
// this checkout knowing, because they were made elsewhere. The base then stays.
func (p *Project) mayBeOwn(ctx context.Context, w *workflow.State, reflog []git.Step, upstream, defaultBranch string) bool {
	if len(reflog) == 0 {
		return p.Repo.Branch == defaultBranch
	}
	first := reflog[len(reflog)-1]
	return !first.Made && p.Repo.MergeBase(ctx, upstream, first.Commit) == upstream && p.carriesRecord(ctx, w, upstream)
}

func (p *Project) moveBase(ctx context.Context, w *workflow.State, g ground, fork, upstream string, ownPaths []string) (ground, error) {
	forkTree, err := p.treeAt(ctx, fork)
	if err != nil {
		return g, err
	}
	upstreamTree, err := p.treeAt(ctx, upstream)
	if err != nil {
		return g, err
	}
	var taken []git.File
	for _, c := range git.Diff(forkTree, upstreamTree) {
		// The second test finds the workflow's own work after it was squashed elsewhere.
		if slices.Contains(ownPaths, c.Path) || w.Seen != nil && slices.Contains(w.Seen.Change, git.Change{Path: c.Path, Old: g.tree.Get(c.Path), New: c.New}) && p.carriesRecord(ctx, w, upstream) {
			continue
		}
		file := git.File{Path: c.Path, Blob: c.New}
		if ours := g.tree.Get(c.Path); ours != c.Old && ours != c.New {
			if merged, clean := p.Repo.Merge(ctx, ours, c.Old, c.New); clean {
				file.Blob = merged
			}
		}
		taken = append(taken, file)
	}
	g.tree = g.tree.With(taken)
	g.base.Commit, g.base.Overlay = upstream, git.After(git.Diff(upstreamTree, g.tree))
	if slices.ContainsFunc(ownPaths, func(name string) bool { return glob.Match(policyFiles(), name) }) {
		return g, nil
	}
	before, _, err := p.policyAt(ctx, fork)
	if after, found, afterErr := p.policyAt(ctx, upstream); found && afterErr == nil && (err != nil || !samePolicy(before, after)) {
		g.policy = after
	}
	return g, nil
}

func (p *Project) carriesRecord(ctx context.Context, w *workflow.State, commit string) bool {
	record, _ := p.Repo.TreeAt(ctx, commit, w.Dir())
	return len(record) > 0
}

func samePolicy(a, b policy.Baseline) bool {
	return a.Settings.Hash() == b.Settings.Hash() && (a.Lock == nil) == (b.Lock == nil) && (a.Lock == nil || a.Lock.Hash() == b.Lock.Hash())
}
