package govern

import (
	"context"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

// view is the working tree as one workflow sees it.
type view struct {
	worktree git.Worktree
	// files is the working tree less what is no source.
	files git.Tree
	// tested is files as fingerprints see them.
	tested git.Tree
	// seen is the change now or, for a workflow that has ended, as it was then.
	seen workflow.Seen
	// fingerprint is always that of the working tree.
	fingerprint string
	baseline    policy.Baseline
	settings    planning.Policy // the present ones
	uncertain   bool
}

func (p *Project) viewOf(ctx context.Context, w *workflow.State, worktree git.Worktree) (*view, error) {
	v := &view{worktree: worktree, files: worktree.Files.Filter(sourceFilter(w.Leftovers)), baseline: w.Policy}
	v.tested = p.withoutWritebacks(v.files, w.Writebacks)
	v.fingerprint, v.settings = p.Repo.Fingerprint(v.tested), p.PresentSettings(v.files)
	if w.Ended() && w.Seen != nil {
		v.seen = *w.Seen
		return v, nil
	}
	return v, p.measure(ctx, w, v)
}

// measure works out the change from the workflow's base to the view's files.
func (p *Project) measure(ctx context.Context, w *workflow.State, v *view) error {
	g, err := p.groundOf(ctx, w)
	if err != nil {
		return err
	}
	base := g.tree.Filter(sourceFilter(w.Leftovers))
	if g.rebuilt && w.Seen != nil && w.Seen.Fingerprint == v.fingerprint {
		base = v.files.With(git.Before(w.Seen.Change))
	}
	v.seen = workflow.Seen{Base: g.base, Fingerprint: v.fingerprint, Change: append([]git.Change{}, git.Diff(base, v.files)...)}
	baseFingerprint := v.fingerprint
	if old := w.Seen; old != nil && !g.rebuilt && len(w.Writebacks) == 0 && old.Fingerprint == v.fingerprint && slices.Equal(old.Change, v.seen.Change) {
		baseFingerprint = old.Base.Fingerprint
	} else if len(v.seen.Change)+len(w.Writebacks) > 0 {
		baseFingerprint = p.Repo.Fingerprint(base.Filter(func(f git.File) bool { return !slices.Contains(w.Writebacks, f.Path) }))
	}
	if v.uncertain = g.rebuilt && baseFingerprint != g.base.Fingerprint; !g.rebuilt {
		v.seen.Base.Fingerprint = baseFingerprint
	}
	if v.baseline = g.policy; !reflect.DeepEqual(g.policy, w.Policy) {
		v.seen.Policy = &g.policy
	}
	if recorded := w.Seen; recorded != nil && slices.Equal(recorded.Change, v.seen.Change) && v.seen.Policy == nil {
		// The same change has the same parts and size, and the old files may not be here to measure again.
		v.seen.Generated, v.seen.Large = recorded.Generated, recorded.Large
		return nil
	}
	for _, c := range v.seen.Change {
		if p.generated(ctx, c) {
			v.seen.Generated = append(v.seen.Generated, c.Path)
		}
	}
	v.seen.Large = p.exceeds(ctx, v.work(), g.policy.Settings.Policy)
	return nil
}

// withoutWritebacks stands in for each file that carries a result by the rest of its text, so that
// writing the result does not make the run stale.
func (p *Project) withoutWritebacks(files git.Tree, targets []string) git.Tree {
	var rests []git.File
	for _, target := range targets {
		if files.Get(target) != "" {
			data, _ := p.Store.Read(target) // an unreadable file differs from any that was read
			rests = append(rests, git.File{Path: target, Blob: p.Repo.BlobOf(workflow.OutsideWritebacks(data))})
		}
	}
	return files.With(rests)
}

// sourceFilter leaves out what tools drop and what checks left behind.
func sourceFilter(leftovers []git.File) func(git.File) bool {
	left := make(map[git.File]bool, len(leftovers))
	for _, f := range leftovers {
		left[leftoverKey(f)] = true
	}
	return func(f git.File) bool {
		return !layout.Artefact(f.Path) && (len(left) == 0 || !left[leftoverKey(f)])
	}
}

// leftoverKey knows a report or a log by its name. Generated code is left over
// only while it is what the run wrote, so that editing it counts.
func leftoverKey(f git.File) git.File {
	if layout.Language(f.Path) == "" {
		f.Blob = ""
	}
	return f
}

// generated reports whether a change is zl's own doing. The manifest counts as
// such, since the policy gate answers for it.
func (p *Project) generated(ctx context.Context, c git.Change) bool {
	sides := func() (before, after []byte) {
		before, _ = p.Repo.Read(ctx, c.Old) // what cannot be read will differ
		after, _ = p.Repo.ReadWorking(git.File{Path: c.Path, Blob: c.New})
		return before, after
	}
	if c.Path == planning.ManifestFile || runtimepacks.Generated(c.Path, sides) {
		return true
	}
	if !strings.EqualFold(path.Ext(c.Path), ".md") {
		return false
	}
	before, after := sides()
	if slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}, c.Path) {
		before, after = []byte(managed.Markdown.Outside(before)), []byte(managed.Markdown.Outside(after))
	} else if !workflow.HasWriteback(after) {
		return false
	}
	return workflow.OutsideWritebacks(before) == workflow.OutsideWritebacks(after)
}

// exceeds counts the changed lines of code. Tests, documents and lock files ask for no plan.
func (p *Project) exceeds(ctx context.Context, change []git.Change, settings planning.Policy) bool {
	lines := 0
	for _, c := range change {
		base := path.Base(c.Path)
		if layout.Test(settings, c.Path) || layout.Prose(settings, c.Path) || base == "go.sum" || path.Ext(base) == ".lock" || strings.Contains(base, "-lock.") {
			continue
		}
		edits, _ := p.Repo.Compare(ctx, c)
		if lines += max(edits.Changed(), 1); lines > settings.Workflow.SmallChangeLines {
			return true
		}
	}
	return false
}

// work is the change less what zl generated.
func (v *view) work() []git.Change { return work(v.seen) }

func work(seen workflow.Seen) []git.Change {
	return slices.DeleteFunc(slices.Clone(seen.Change), func(c git.Change) bool { return slices.Contains(seen.Generated, c.Path) })
}

// changeDigest is what acceptance and waivers are tied to.
func changeDigest(change []git.Change) string {
	var parts []string
	for _, c := range change {
		parts = append(parts, c.Path, string(c.New))
	}
	return text.Digest(parts...)
}

// content is the fingerprint of the files that a check depends on.
func (p *Project) content(v *view, check planning.Check) string {
	if slices.Equal(check.Paths, []string{"**"}) {
		return v.fingerprint
	}
	return p.Repo.Fingerprint(v.tested.Filter(func(f git.File) bool { return glob.Match(check.Paths, f.Path) }))
}

// news returns the event that puts the view on record, unless it is there already.
func (v *view) news(w *workflow.State) []workflow.Event {
	if old := w.Seen; w.Ended() || old != nil && v.seen.Policy == nil && old.Fingerprint == v.seen.Fingerprint &&
		old.Base.Commit == v.seen.Base.Commit && slices.Equal(old.Change, v.seen.Change) {
		return nil
	}
	return []workflow.Event{&v.seen}
}
