// Package change works out what a piece of work has changed: its base, the changed files,
// and the fingerprints that tie runs and consent to content.
package change

import (
	"context"
	"reflect"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/testuse"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// View is the working tree as one workflow, or one bare change, sees it.
type View struct {
	Worktree git.Worktree
	// Files is the working tree less what is no source.
	Files git.Tree
	// Fingerprint is always that of the working tree.
	Fingerprint string
	// Seen is the change now or, for a workflow that has ended, as it was then.
	Seen workflow.Seen
	// Baseline is the policy that the work is held to, and Present the one that the working tree has.
	Baseline policy.Baseline
	Present  planning.Policy
	// Uncertain says that the base is not in this clone, and could not be rebuilt from the record.
	Uncertain bool

	repo *git.Repo
	// tested is Files as fingerprints see them.
	tested git.Tree
}

// Measure views a working tree from a workflow's base.
func Measure(ctx context.Context, p *project.Project, w *workflow.State, worktree git.Worktree) (*View, error) {
	files := worktree.Files.Filter(SourceFilter(w.Leftovers))
	tested, err := WithoutWritebacks(p, files, w.Writebacks)
	if err != nil {
		return nil, err
	}
	v := &View{
		Worktree:    worktree,
		Files:       files,
		Fingerprint: p.Repo.Fingerprint(tested),
		Baseline:    w.Policy,
		Present:     p.PresentPolicy(files),
		repo:        p.Repo,
		tested:      tested,
	}
	if w.Ended() && w.Seen != nil {
		v.Seen = *w.Seen
		return v, nil
	}

	resolved, err := resolveBase(ctx, p, w)
	if err != nil {
		return nil, err
	}
	v.compareWithBase(w, resolved)
	v.Seen.Above, err = changeAbove(ctx, p, w, resolved, worktree)
	if err != nil {
		return nil, err
	}
	if recorded := w.Seen; recorded != nil && slices.Equal(recorded.Change, v.Seen.Change) && v.Seen.Policy == nil {
		// The same change has the same parts and size, and the old files may not be here to measure again.
		v.Seen.Generated = recorded.Generated
		v.Seen.TestSupport = recorded.TestSupport
		v.Seen.Large = recorded.Large
		return v, nil
	}
	for _, c := range v.Seen.Change {
		if isGenerated(ctx, p, c) {
			v.Seen.Generated = append(v.Seen.Generated, c.Path)
		}
	}
	v.Seen.TestSupport, err = v.testUse().Support(ctx)
	if err != nil {
		return nil, err
	}
	withoutSupport := slices.DeleteFunc(v.Work(), func(c git.Change) bool { return slices.Contains(v.Seen.TestSupport, c.Path) })
	v.Seen.Large = isLarge(ctx, p, withoutSupport, resolved.policy.Settings.Policy)
	return v, nil
}

func (v *View) testUse() *testuse.Finder {
	return testuse.NewFinder(v.repo, v.Baseline.Settings.Policy, v.Files, v.Work())
}

// TestUse says which changed files are test code by their use, and which tests they can affect.
func (v *View) TestUse() evidence.TestUse {
	return evidence.TestUse{
		Support: v.Seen.TestSupport,
		Affected: func(ctx context.Context, changed []string) ([]string, error) {
			if slices.ContainsFunc(changed, git.IsAbove) {
				return nil, nil
			}
			return v.testUse().AffectedTests(ctx, changed)
		},
	}
}

func (v *View) compareWithBase(w *workflow.State, resolved resolvedBase) {
	baseFiles := resolved.tree.Filter(SourceFilter(w.Leftovers))
	contentAsRecorded := w.Seen != nil && w.Seen.Fingerprint == v.Fingerprint
	if resolved.rebuilt && contentAsRecorded {
		baseFiles = v.Files.With(git.Before(w.Seen.Change))
	}
	v.Seen = workflow.Seen{
		Base:        resolved.base,
		Fingerprint: v.Fingerprint,
		Change:      append([]git.Change{}, git.Diff(baseFiles, v.Files)...),
	}

	// Hashing a large tree again is avoided wherever the answer is already known.
	var baseFingerprint string
	switch {
	case contentAsRecorded && !resolved.rebuilt && len(w.Writebacks) == 0 && slices.Equal(w.Seen.Change, v.Seen.Change):
		baseFingerprint = w.Seen.Base.Fingerprint
	case len(v.Seen.Change) == 0 && len(w.Writebacks) == 0:
		baseFingerprint = v.Fingerprint
	default:
		baseFingerprint = v.repo.Fingerprint(baseFiles.Filter(func(f git.File) bool { return !slices.Contains(w.Writebacks, f.Path) }))
	}
	if resolved.rebuilt {
		v.Uncertain = baseFingerprint != resolved.base.Fingerprint
	} else {
		v.Seen.Base.Fingerprint = baseFingerprint
	}

	v.Baseline = resolved.policy
	if !reflect.DeepEqual(resolved.policy, w.Policy) {
		v.Seen.Policy = &resolved.policy
	}
}

// Work is the change less what zl generated.
func (v *View) Work() []git.Change { return Work(v.Seen) }

// Work is a recorded change less what zl generated.
func Work(seen workflow.Seen) []git.Change {
	return slices.DeleteFunc(slices.Clone(seen.Change), func(c git.Change) bool { return slices.Contains(seen.Generated, c.Path) })
}

// Source returns the part of the change that other files could depend on, with a digest of it
// and of what it was made on. Both are empty if only documents have changed.
func (v *View) Source() (changes []git.Change, digest string) {
	changes = slices.DeleteFunc(v.Work(), func(c git.Change) bool { return layout.Prose(v.Baseline.Settings.Policy, c.Path) })
	if len(changes) == 0 {
		return nil, ""
	}
	return changes, text.Digest(v.Seen.Base.Commit, Digest(changes))
}

// Digest identifies a change. Acceptance and waivers are tied to it.
func Digest(changes []git.Change) string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, c.Path, string(c.New))
	}
	return text.Digest(parts...)
}

// ContentOf is the fingerprint of the files that a check depends on.
func (v *View) ContentOf(check planning.Check) string {
	return WithAbove(v.repo, v.ContentInProject(check), v.Worktree, check)
}

// ContentInProject is ContentOf less the files above the project.
func (v *View) ContentInProject(check planning.Check) string {
	if slices.Equal(check.Paths, []string{"**"}) {
		return v.Fingerprint
	}
	return v.repo.Fingerprint(v.tested.Filter(func(f git.File) bool { return glob.Match(check.Paths, f.Path) }))
}

// PendingEvents returns the event that puts the view on a workflow's record, unless it is there already.
func (v *View) PendingEvents(w *workflow.State) []workflow.Event {
	if w.Ended() || w.Seen != nil && v.sameAs(*w.Seen) {
		return nil
	}
	return []workflow.Event{&v.Seen}
}

func (v *View) sameAs(recorded workflow.Seen) bool {
	return v.Seen.Policy == nil &&
		recorded.Fingerprint == v.Seen.Fingerprint &&
		recorded.Base.Commit == v.Seen.Base.Commit &&
		slices.Equal(recorded.Change, v.Seen.Change) &&
		slices.Equal(recorded.Above, v.Seen.Above)
}

// Current is the active workflow's change or, without a workflow, what has not been committed.
func Current(ctx context.Context, p *project.Project, worktree git.Worktree) ([]git.Change, error) {
	w, err := checkout.Active(p)
	if err != nil {
		return nil, err
	}
	if w == nil {
		return Uncommitted(ctx, p, worktree)
	}
	v, err := Measure(ctx, p, &w.State, worktree)
	if err != nil {
		return nil, err
	}
	return v.Work(), nil
}

// Uncommitted lists how the working tree differs from HEAD, less what tools drop by themselves.
func Uncommitted(ctx context.Context, p *project.Project, worktree git.Worktree) ([]git.Change, error) {
	committed, err := p.TreeAt(ctx, p.Repo.Head)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(git.Diff(committed, worktree.Files), func(c git.Change) bool { return layout.Artefact(c.Path) }), nil
}
