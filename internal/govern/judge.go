package govern

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Judgement is a verdict with what it rests on.
type Judgement struct {
	// Workflow is nil for a bare change.
	Workflow *workflow.Workflow
	Verdict  gates.Verdict
	Facts    *gates.Facts
	// JustCompleted says that this very call completed the workflow.
	JustCompleted bool
	// Offers holds the commands that would keep what a workflow that has just completed found out.
	Offers []string
	Tasks  Tasks

	view     *view
	subjects map[string]evidence.Subject
}

// Judge evaluates the workflow that Select returns for id. It writes nothing.
func (p *Project) Judge(ctx context.Context, id string) (*Judgement, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	// If the branch's workflow is active, or ended on this very content, no other needs to be read.
	if w, _, err := p.pointed(); id == "" && err == nil && w != nil && w.Status != workflow.Dropped {
		if j, err := p.judge(ctx, w, worktree); err != nil || !j.Facts.Superseded {
			return j, err
		}
	}
	w, err := p.Select(id)
	if err != nil {
		return nil, err
	}
	j, err := p.judge(ctx, w, worktree)
	if active, _ := p.Active(); err == nil && !w.Ended() && (active == nil || active.ID != w.ID) {
		for i, gate := range j.Verdict {
			if gate.Next != "" {
				j.Verdict[i].Next = "zl workflow switch " + w.ID + "; then " + gate.Next
			}
		}
	}
	return j, err
}

func (p *Project) judge(ctx context.Context, w *workflow.Workflow, worktree git.Worktree) (*Judgement, error) {
	j, err := p.gatherChange(ctx, &w.State, worktree)
	if err != nil {
		return nil, err
	}
	j.Workflow = w
	if err := p.gatherRecord(ctx, j); err != nil {
		return nil, err
	}
	j.Verdict = gates.Evaluate(j.Facts)
	return j, nil
}

// gatherChange collects the facts about the change and its checks. A state without an id is a bare change.
func (p *Project) gatherChange(ctx context.Context, w *workflow.State, worktree git.Worktree) (*Judgement, error) {
	v, err := p.viewOf(ctx, w, worktree)
	if err != nil {
		return nil, err
	}
	work := v.work()
	f := &gates.Facts{Intent: w.Intent, At: now(), ChangeDigest: changeDigest(work), Large: v.seen.Large}
	verify := p.verifier(ctx, w)
	if w.ID != "" {
		f.Workflow = w.Verified(verify)
		f.Waivers = slices.DeleteFunc(slices.Clone(f.Workflow.Waivers), func(waiver workflow.Waived) bool { return waiver.Change != f.ChangeDigest })
	}
	exempt := git.Tree(w.Exempt)
	for _, c := range work {
		i, found := slices.BinarySearchFunc(exempt, c.Path, func(f git.File, name string) int { return strings.Compare(f.Path, name) })
		f.Change = append(f.Change, gates.Changed{Change: c, Exempt: found && exempt[i].Blob == c.New})
	}
	if v.uncertain {
		f.Uncertain = "the commit that the workflow started from is not in this clone, so the whole change cannot be seen"
	}
	j := &Judgement{Facts: f, view: v, subjects: map[string]evidence.Subject{}}
	if err := p.gatherPolicy(w, j, verify); err != nil {
		return nil, err
	}
	if w.Completion != nil {
		f.At, f.Superseded = w.CompletedAt, !p.asRecorded && p.superseded(w, j)
	}
	p.gatherChecks(w, j)
	if !w.Ended() {
		f.Violations = p.violations(ctx, f.Policy.Rules, f.Change)
		f.Hidden, err = p.newlyIgnored(ctx, work)
	}
	return j, err
}

// newlyIgnored finds source that an ignore rule of this very change keeps out of the fingerprint, and out of any commit.
func (p *Project) newlyIgnored(ctx context.Context, change []git.Change) (hidden []string, err error) {
	for _, c := range change {
		if path.Base(c.Path) != ".gitignore" {
			continue
		}
		edits, _ := p.Repo.Compare(ctx, c)
		names, err := p.Repo.IgnoredBy(ctx, c.Path, policy.Rule{}.Lines(edits))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			entries, _ := os.ReadDir(p.Store.Path(name))
			holdsSource := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return layout.Language(e.Name()) != "" })
			if layout.Language(name) != "" || holdsSource && !slices.Contains([]string{"dist/", "build/", "out/", "coverage/"}, name) {
				hidden = append(hidden, name)
			}
		}
	}
	return hidden, nil
}

// gatherPolicy settles which policy is in force: the one from the start, unless the user has agreed to its change.
func (p *Project) gatherPolicy(w *workflow.State, j *Judgement, verify workflow.Verifier) error {
	f, v := j.Facts, j.view
	present, err := p.baseline(v.settings)
	if err != nil {
		return err
	}
	f.Policy = v.baseline.Settings.With(v.settings)
	switch {
	case f.Workflow == nil:
	case w.Completion != nil:
		// The settings may move on after a completion. Only a lock still speaks of them.
		f.Policy = w.Completion.Policy.With(v.settings)
		maps.DeleteFunc(f.Policy.Checks, func(name string, _ planning.Check) bool { return w.Completion.Contents[name] == "" && !w.Claimed() })
		if !p.asRecorded && len(policy.Drift(w.Completion.Policy, present.Settings)) > 0 {
			f.Drift = policy.Baseline{Settings: present.Settings}.Drift(present)
		}
	default:
		f.Drift = v.baseline.Drift(present)
		if len(f.Drift) > 0 && len(gates.Judge(f, "policy").Open()) == 0 {
			f.Policy = present.Settings.With(v.settings)
		} else if len(f.Drift) > 0 && p.signedLock(present.Settings, verify) {
			f.Policy, f.Drift = present.Settings.With(v.settings), nil
		}
	}
	if base := p.review; base != nil { // a record cannot lower the terms on which it is reviewed
		f.Policy.Strict, f.Policy.Gates, f.Policy.Consent, f.Policy.Workflow = base.Strict, base.Gates, base.Consent, base.Workflow
	}
	if p.RequireSigned {
		f.Policy.Consent.Minimum = string(workflow.Signed)
	}
	f.Policy.Strict = f.Policy.Strict || p.Strict
	return nil
}

// superseded reports whether anything that a completed workflow was proven on has changed since.
func (p *Project) superseded(w *workflow.State, j *Judgement) bool {
	if j.view.fingerprint == j.view.seen.Fingerprint {
		return false
	}
	for name, check := range j.Facts.Policy.Checks {
		if p.content(j.view, check) != w.Completion.Contents[name] {
			return true
		}
	}
	return len(j.Facts.Policy.Checks) == 0
}

func (p *Project) gatherChecks(w *workflow.State, j *Judgement) {
	f, work := j.Facts, j.view.work()
	for _, name := range f.Policy.CheckNames() {
		if len(p.only) > 0 && !slices.Contains(p.only, name) {
			continue
		}
		settings := f.Policy.Checks[name]
		content, terms := p.content(j.view, settings), evidence.Terms(f.Policy.Policy, name)
		if w.Completion != nil {
			content = w.Completion.Contents[name] // Superseded says whether it is still there
		}
		subject := evidence.NewSubject(p.Store.Root(), f.Policy.Policy, name, content, work)
		check := gates.Check{Name: name, HasTests: settings.Tests, TouchesTests: subject.TouchesTests(), Replays: map[evidence.ReplayKind]evidence.Replay{}}
		// With nothing changed yet, or a change that cannot be seen whole, every check is due. So are the tests of named requirements.
		check.Due = len(work) == 0 || j.view.uncertain || len(w.Requirements) > 0 && settings.Tests || slices.ContainsFunc(work, func(c git.Change) bool { return glob.Match(settings.Paths, c.Path) })
		for _, run := range w.Runs {
			if run.Check == name && run.Content == content && run.Terms == terms {
				check.Runs = append(check.Runs, run)
			}
			check.RanBefore = check.RanBefore || run.Check == name
		}
		// A check that was run on this content and failed counts, due or not.
		if run, ran := check.Latest(); ran && !run.OK() {
			check.Due = true
		}
		for _, replay := range w.Replays {
			if replay.Check == name && replay.Key == subject.Key() {
				check.Replays[replay.Kind] = replay
			}
		}
		f.Checks, j.subjects[name] = append(f.Checks, check), subject
	}
}

func (p *Project) violations(ctx context.Context, rules map[string]policy.Rule, change []gates.Changed) []gates.Violation {
	var violations []gates.Violation
	names := slices.Sorted(maps.Keys(rules))
	for _, c := range change {
		var edits text.Edits
		for _, name := range names {
			rule := rules[name]
			if c.Exempt || !rule.Covers(c.Path) {
				continue
			}
			lines := []int{0}
			if rule.Pattern != "" {
				if edits == nil {
					edits, _ = p.Repo.Compare(ctx, c.Change)
				}
				lines = rule.Lines(edits)
			}
			for _, line := range lines {
				violations = append(violations, gates.Violation{Rule: name, Blocks: rule.Blocks(), Path: c.Path, Line: line})
			}
		}
	}
	return violations
}

// gatherRecord collects the facts that only a workflow has.
func (p *Project) gatherRecord(ctx context.Context, j *Judgement) error {
	f, w := j.Facts, j.Workflow
	f.Contradictions = p.Settings.Contradictions
	_, f.SourceDigest = mappable(j.view)
	f.Surveyed = w.Surveyed || w.Ended() || p.surveyed()
	f.HasEvidence, f.UnwrittenFiles = len(w.Records) > 0 && p.Store.Exists(w.EvidenceFile()), w.Unwritten()
	if err := p.gatherDocuments(ctx, j); err != nil {
		return err
	}
	f.Authored = map[string]string{}
	for gate, mark := range w.Marks {
		if data, err := p.Store.Read(mark.Path); err == nil {
			f.Authored[gate] = workflow.TextDigest(text.Decode(data))
		}
	}
	if w.Break() != nil {
		f.Breaks = append(f.Breaks, *w.Break())
	}
	var err error
	if f.Privacy, err = p.privacyFindings(); err != nil {
		return err
	}
	if err := p.gatherMilestone(f); err != nil {
		return err
	}
	if !w.Ended() {
		f.Disputed = p.memoryContradictions()
	}
	err = p.gatherGrant(ctx, f)
	j.Tasks = p.tasksOf(&w.State, f.Grant, "")
	f.Tasks, f.PlanProblems = j.Tasks.Board, j.Tasks.Problems
	return err
}

func (p *Project) privacyFindings() (findings []gates.Finding, err error) {
	leaks, err := policy.AuditPrivacy(p.Settings, p.Read)
	for _, leak := range leaks {
		findings = append(findings, gates.Finding{Path: leak.Path, Line: leak.Line, Message: leak.Message})
	}
	return findings, err
}

func (p *Project) surveyed() bool { return p.Settings.HasManifest || p.Store.Exists(survey.StatusNote) }

func (p *Project) gatherMilestone(f *gates.Facts) error {
	w := f.Workflow
	if w.Kind != "complete-milestone" || w.Milestone == "" || w.Ended() {
		return nil
	}
	others, err := workflow.Find(p.Store, w.Milestone)
	for _, other := range others {
		// Starting this workflow over an unfinished one does not finish that one.
		carriedOn := slices.ContainsFunc(others, func(heir *workflow.Workflow) bool { return heir.Inherits == other.ID && heir.Kind != w.Kind })
		refused := other.Grant != "" && !other.Covered && other.Authorization == nil
		if other.Kind != w.Kind && strings.EqualFold(other.Milestone, w.Milestone) && !other.Ended() && !carriedOn && !refused {
			f.Unfinished = append(f.Unfinished, other.ID)
		}
	}
	return err
}

func (p *Project) gatherGrant(ctx context.Context, f *gates.Facts) (err error) {
	w := f.Workflow
	if w.Grant != "" {
		if f.Grant, f.Earlier, err = p.grantOf(w); err != nil {
			return err
		}
	}
	if f.Grant != nil {
		f.Grant.Consent = f.Grant.Consent.Verified(f.Grant.Statement(f.Grant.ID), p.verifier(ctx, w))
	}
	if f.Grant != nil && f.Grant.Break() != nil {
		f.Breaks = append(f.Breaks, *f.Grant.Break())
	}
	for _, other := range f.Earlier {
		if w.Ended() && !p.asRecorded && awaitsReview(other) {
			f.AwaitingReview = append(f.AwaitingReview, other.ID)
		}
	}
	if w.Ended() {
		return nil
	}
	if f.Binding, err = p.binding(f.Grant); f.Binding == nil {
		return err
	}
	for _, c := range f.Change {
		if !c.Exempt && deps.Declares(c.Path) && !layout.Test(f.Policy.Policy, c.Path) {
			before, _ := p.Repo.Read(ctx, c.Old)
			if after, _ := p.Repo.ReadWorking(git.File{Path: c.Path, Blob: c.New}); deps.Changed(c.Path, before, after) {
				f.Dependencies = append(f.Dependencies, c.Path)
			}
		}
	}
	return nil
}

// grantOf returns the grant that w names, if it exists, and the workflows begun under it before w.
func (p *Project) grantOf(w *workflow.State) (*workflow.Grant, []*workflow.State, error) {
	grant, err := workflow.OpenGrant(p.Store, w.Grant)
	if fault.Is(err, "grant_missing") {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	children, err := p.Children(grant)
	return grant, slices.DeleteFunc(children, func(other *workflow.State) bool { return other.ID == w.ID || other.CreatedAt.After(w.CreatedAt) }), err
}

// awaitsReview reports whether a workflow completed with tests findings that the user has yet to waive.
func awaitsReview(w *workflow.State) bool {
	if w.Completion == nil {
		return false
	}
	return slices.ContainsFunc(w.Completion.PendingTests, func(key string) bool {
		return !slices.ContainsFunc(w.Waivers, func(waiver workflow.Waived) bool {
			return waiver.Gate == "tests" && waiver.Change == changeDigest(work(*w.Seen)) && slices.Contains(waiver.Findings, key)
		})
	})
}
