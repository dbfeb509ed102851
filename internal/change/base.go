package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// BaseAt returns HEAD, or the commit at which HEAD's history left ref's.
func BaseAt(ctx context.Context, p *project.Project, ref string) (workflow.Base, error) {
	if ref == "" || ref == "HEAD" {
		return BaseAtHead(p), nil
	}
	commit := p.Repo.History().Resolve(ctx, ref)
	if commit == "" {
		return workflow.Base{}, fault.Failed("unknown_revision", "--base %s names no commit in this clone", ref).
			Then("check the name, or fetch it: git fetch origin")
	}
	fork := p.Repo.History().MergeBase(ctx, commit, p.Repo.Head)
	base := workflow.Base{Commit: cmp.Or(fork, commit), Head: p.Repo.Head}
	return base, requireContent(ctx, p, base.Commit)
}

// requireContent refuses a partial clone that lacks the old files, without which nothing could be replayed.
// zl fetches nothing itself, but any git diff does.
func requireContent(ctx context.Context, p *project.Project, commits ...string) error {
	if !p.Repo.History().LacksContentOf(ctx, commits...) {
		return nil
	}
	var fetches []string
	for _, commit := range slices.Compact(commits) {
		fetches = append(fetches, "git diff --shortstat HEAD "+commit)
	}
	return fault.Environment("objects_missing", "this partial clone lacks the files of the base, so the old tests cannot be replayed").
		Then("clone without a filter, or fetch them: %s", strings.Join(fetches, " && "))
}

// BaseAtHead is the base of a change that begins at the commit that is checked out.
func BaseAtHead(p *project.Project) workflow.Base {
	return workflow.Base{Commit: p.Repo.Head, Head: p.Repo.Head}
}

// Fork finds the tip of ref and the commit at which the branch left it. It says what to fetch if this clone cannot tell.
func Fork(ctx context.Context, p *project.Project, ref string) (tip, fork string, err error) {
	branch := strings.TrimPrefix(ref, "origin/")
	tip = p.Repo.History().Resolve(ctx, ref)
	if tip == "" {
		tip = p.Repo.History().Resolve(ctx, "origin/"+branch)
	}
	fork = p.Repo.History().MergeBase(ctx, tip, p.Repo.Head)
	switch {
	case fork != "":
		return tip, fork, requireContent(ctx, p, fork, tip)
	case p.Repo.History().Shallow():
		return "", "", fault.Environment("history_missing", "the base %s shares no history with HEAD in this shallow clone", ref).
			Then("git fetch --unshallow origin %s", refspec(branch))
	case tip == "":
		return "", "", fault.Environment("history_missing", "the base %s is not in this clone", ref).
			Then("git fetch origin %s", refspec(branch))
	}
	return "", "", fault.Failed("no_merge_base", "%s shares no history with HEAD", ref).Then("name the branch that this one was made from")
}

func refspec(branch string) string {
	isCommit := len(branch) >= 40 && strings.Trim(branch, "0123456789abcdef") == ""
	if isCommit {
		return branch
	}
	return shell.Quote("+refs/heads/" + branch + ":refs/remotes/origin/" + branch)
}

// resolvedBase is where a workflow's change is measured from, as things stand now.
type resolvedBase struct {
	base   workflow.Base
	tree   git.Tree
	policy policy.Baseline
	// rebuilt says that the base's commit is not here, so tree was pieced together from the record.
	rebuilt bool
}

func resolveBase(ctx context.Context, p *project.Project, w *workflow.State) (resolvedBase, error) {
	resolved := resolvedBase{base: w.Base, policy: w.Policy}
	if mergeWasUndone(ctx, p, w) {
		resolved.base = w.Origin.Base
		resolved.policy = w.Origin.Policy
	}
	tree, err := p.TreeAt(ctx, resolved.base.Commit)
	if err != nil { // a shallow clone, or a rebase elsewhere; the view says whether the rebuilt tree can be trusted
		return rebuildBase(ctx, p, w, resolved)
	}
	resolved.tree = tree.With(resolved.base.Overlay)
	headHasNotMoved := slices.Equal(p.Repo.History().Heads(), []string{resolved.base.Head})
	if resolved.base.Head == "" || headHasNotMoved {
		return resolved, nil
	}
	return followUpstream(ctx, p, w, resolved)
}

// mergeWasUndone reports whether the base was moved by a merge that HEAD no longer holds.
func mergeWasUndone(ctx context.Context, p *project.Project, w *workflow.State) bool {
	if w.Origin == nil || w.Base.Commit == w.Origin.Base.Commit {
		return false
	}
	if p.Repo.History().MergeBase(ctx, w.Base.Commit, p.Repo.History().Heads()...) == w.Base.Commit {
		return false
	}
	return isAncestor(ctx, p, w.Origin.Base.Head, p.Repo.Head)
}

func rebuildBase(ctx context.Context, p *project.Project, w *workflow.State, resolved resolvedBase) (resolvedBase, error) {
	tree, err := p.TreeAt(ctx, p.Repo.Head)
	if err != nil {
		return resolvedBase{}, err
	}
	if w.Seen != nil {
		tree = tree.With(git.Before(w.Seen.Change))
	}
	resolved.tree = tree
	resolved.rebuilt = true
	return resolved, nil
}

func isAncestor(ctx context.Context, p *project.Project, ancestor, commit string) bool {
	return p.Repo.History().MergeBase(ctx, ancestor, commit) == ancestor
}

// CommitHoldsRecord reports whether a commit holds a workflow's folder.
func CommitHoldsRecord(ctx context.Context, p *project.Project, w *workflow.State, commit string) bool {
	files, _ := p.Repo.TreeAt(ctx, commit, w.Dir()) // a commit that is not here holds nothing
	return len(files) > 0
}
