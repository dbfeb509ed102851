package govern

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Request asks for a workflow.
type Request struct {
	Kind         workflow.Kind
	Text         string
	Intent       string
	ID           string
	Base         string
	Allow        []string
	Requirements []string
	Writebacks   []string // project paths

	Grant, Milestone, ContractDigest string

	Word             Word
	AcceptCompletion bool
	Fresh            bool

	// Design holds the user's flags for a ui-phase, and Decided is told what came of them.
	Design  planning.Design
	Decided func(design.Decision)
	// Budget is the packet's, in tokens, if not the default.
	Budget int
}

// Start begins a workflow and makes it the active one. It also returns the files that it wrote.
func (p *Project) Start(ctx context.Context, request Request) (j *Judgement, written []string, err error) {
	start, err := p.opening(request)
	if err != nil {
		return nil, nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	err = p.locked(ctx, func() error {
		if err := p.place(ctx, start, request.Base, worktree); err != nil {
			return err
		}
		if err := p.joinGrant(start); err != nil {
			return err
		}
		w, err := workflow.Create(p.Store, cmp.Or(request.ID, workflow.NewID(start.Kind+" "+start.Request)), start, now())
		if err != nil {
			return err
		}
		if j, err = p.judge(ctx, w, worktree); err != nil {
			return err
		}
		if err := save(j); err != nil {
			return err
		}
		if err := p.point(ctx, w); err != nil {
			return err
		}
		written, err = p.writeTemplates(w)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	packet, err := p.writePacket(ctx, situationOf(j), request, true)
	return j, append(written, packet...), err
}

// opening checks a request, and turns it into the part of the first event that does not depend on the tree.
func (p *Project) opening(request Request) (*workflow.Started, error) {
	start := &workflow.Started{Kind: request.Kind.Name, Request: stored(request.Text), Intent: cmp.Or(request.Intent, request.Kind.DefaultIntent()),
		Branch: p.Repo.Branch, Allow: request.Allow, Requirements: storedAll(request.Requirements), Writebacks: request.Writebacks,
		Grant: request.Grant, Milestone: workflow.MilestoneID(request.Milestone), ContractDigest: request.ContractDigest, Surveyed: p.surveyed()}
	if err := cmp.Or(validPatterns(request.Allow), p.validTargets(request.Writebacks)); err != nil {
		return nil, err
	}
	if request.ID != "" {
		if err := workflow.CheckID(request.ID); err != nil {
			return nil, err
		}
	}
	about := subject{act: "ask for work", mayParaphrase: request.Word.Summarised}
	switch {
	case request.Fresh:
		about = subject{act: "start afresh over unfinished work"}
	case request.AcceptCompletion:
		about = subject{act: "accept a result in advance"}
	case !request.Word.Given():
		return start, nil
	}
	consent, err := p.consent(request.Word, about)
	if fault.Is(err, "not_quoted") && !request.Fresh {
		p.Notify(err.Error())
		return start, nil // the authorization gate holds the work until the user has spoken
	}
	start.Authorization = &consent
	if request.Fresh {
		start.Fresh, err = &consent, cmp.Or(err, sufficient(consent, about, p.Settings.Policy.Consent.Minimum))
	}
	// To ask for a milestone to be closed is to accept that it will be.
	if request.AcceptCompletion || start.Kind == "complete-milestone" {
		start.AcceptedInAdvance = &consent
	}
	return start, err
}

func validPatterns(patterns []string) error {
	for _, pattern := range patterns {
		if !glob.Valid(pattern) {
			return fault.Usage("--allow %q is not a valid pattern inside the project", pattern)
		}
	}
	return nil
}

// place gives a new workflow its base, its exemptions and its policy.
func (p *Project) place(ctx context.Context, start *workflow.Started, ref string, worktree git.Worktree) (err error) {
	previous, onThisBranch, err := p.predecessor(ctx)
	if err != nil && start.Fresh == nil {
		return err
	}
	if previous != nil {
		start.Leftovers = slices.DeleteFunc(slices.Clone(previous.Leftovers), func(f git.File) bool { return !worktree.Untracked[f.Path] })
	}
	if start.Policy, err = p.baseline(p.PresentSettings(worktree.Files)); err != nil {
		return err
	}
	if start.Base, err = p.baseAt(ctx, ref); err != nil {
		return err
	}
	// Everything that differs from HEAD was there before; for work that changes no code, so was the rest.
	before := start.Base.Commit
	if kind, _ := workflow.KindNamed(start.Kind); kind.EffectOf(start.Intent) == workflow.ChangesCode {
		before = p.Repo.Head
	}
	tree, err := p.treeAt(ctx, before)
	if err != nil {
		return err
	}
	dirty := git.Diff(tree, worktree.Files)
	start.Exempt = slices.DeleteFunc(git.After(dirty), func(f git.File) bool { return layout.Artefact(f.Path) })
	if start.Base.Commit == p.Repo.Head {
		if start.Base.Overlay, err = p.completedResults(previous, dirty); err != nil && start.Fresh == nil {
			return err
		}
		start.Exempt = slices.DeleteFunc(start.Exempt, func(f git.File) bool { return slices.Contains(start.Base.Overlay, f) })
	}
	if previous == nil || previous.Status == workflow.Complete || start.Fresh != nil {
		return nil
	}
	return p.inherit(ctx, start, previous, onThisBranch, worktree, dirty)
}

// baseAt returns HEAD, or the commit at which HEAD's history left ref's.
func (p *Project) baseAt(ctx context.Context, ref string) (workflow.Base, error) {
	base := workflow.Base{Commit: p.Repo.Head, Head: p.Repo.Head}
	if ref == "" || ref == "HEAD" {
		return base, nil
	}
	commit := p.Repo.Resolve(ctx, ref)
	if commit == "" {
		return base, fault.Failed("unknown_revision", "--base %s names no commit in this clone", ref).Then("check the name, or fetch it: git fetch origin")
	}
	base.Commit = cmp.Or(p.Repo.MergeBase(ctx, commit, p.Repo.Head), commit)
	return base, nil
}

// predecessor returns the workflow that a new one follows.
func (p *Project) predecessor(ctx context.Context) (previous *workflow.State, onThisBranch bool, err error) {
	w, pointer, err := p.pointed()
	if onThisBranch = w != nil; w == nil && err == nil {
		if pointer.Start != nil {
			return &workflow.State{Started: *pointer.Start, ID: pointer.Workflow, Status: workflow.Running}, true, nil
		}
		c, _ := p.checkout()
		id := c.Last
		if id == "" {
			id = workflow.Latest(p.Store)
		}
		// This checkout's last workflow has come here if its record was merged in. If the
		// checkout's notes are gone, a record that no commit holds was still made here.
		if w, err = p.openIfThere(id); w != nil {
			committed := p.carriesRecord(ctx, &w.State, p.Repo.Head)
			onThisBranch = committed && c.Last != "" || !committed && w.Branch == p.Repo.Branch
		}
	}
	if w == nil {
		return nil, false, err
	}
	return &w.State, onThisBranch, nil
}

// completedResults returns the results of completed workflows that are still uncommitted.
func (p *Project) completedResults(previous *workflow.State, dirty []git.Change) ([]git.File, error) {
	c, err := p.checkout()
	if err != nil || len(dirty) == 0 {
		return nil, err
	}
	last, err := p.openIfThere(c.Completed)
	var results []git.Change
	if previous != nil && previous.Completion != nil {
		results = previous.Completion.Uncommitted
	}
	if last != nil && last.Completion != nil {
		results = append(slices.Clip(results), last.Completion.Uncommitted...)
	}
	byPath := map[string]git.Change{}
	for _, result := range results {
		byPath[result.Path] = result
	}
	var overlay []git.File
	for _, d := range dirty {
		if result, found := byPath[d.Path]; found && result.Old == d.Old {
			overlay = append(overlay, git.File{Path: d.Path, Blob: result.New})
		}
	}
	return overlay, err
}

// inherit carries an unfinished workflow's terms over, if its changes are still there.
func (p *Project) inherit(ctx context.Context, start *workflow.Started, previous *workflow.State, onThisBranch bool, worktree git.Worktree, dirty []git.Change) error {
	if previous.Status == "" {
		return nil // its record has lost its start
	}
	reopened := *previous
	reopened.Status = workflow.Running
	v, err := p.viewOf(ctx, &reopened, worktree)
	if err != nil {
		return err
	}
	// While it runs on this branch, all that changed is its doing. Otherwise its record must say so.
	live := !previous.Ended() && (onThisBranch || previous.Base.Head == p.Repo.Head)
	lingers := slices.ContainsFunc(v.work(), func(c git.Change) bool {
		samePath := func(other git.Change) bool { return other.Path == c.Path }
		switch isDirty := slices.ContainsFunc(dirty, samePath); {
		case isDirty && slices.Contains(previous.Exempt, git.File{Path: c.Path, Blob: c.New}):
			return false // it will be in the new workflow's change anyway
		case live || previous.Seen == nil:
			return live
		default:
			return slices.Contains(previous.Seen.Change, c) && (isDirty || onThisBranch) || isDirty && slices.ContainsFunc(previous.Seen.Change, samePath)
		}
	})
	drifted := len(v.baseline.Drift(start.Policy)) > 0 && (live || previous.Abandonment != nil && previous.Abandonment.PolicyDrifted)
	if !lingers && !drifted {
		return nil
	}
	start.Inherits, start.Policy = previous.ID, v.baseline
	if lingers {
		if earlier := start.Base.Commit; earlier == p.Repo.Head || p.Repo.MergeBase(ctx, earlier, v.seen.Base.Commit) != earlier {
			start.Base = v.seen.Base
		}
		start.Exempt = previous.Exempt
		if len(start.Allow) == 0 {
			start.Allow = previous.Allow
		}
	}
	return nil
}

// joinGrant fills in what a workflow inherits from the grant that it names.
func (p *Project) joinGrant(start *workflow.Started) error {
	if start.Grant == "" {
		start.Milestone = cmp.Or(start.Milestone, workflow.MilestoneIn(start.Request))
		return nil
	}
	state := &workflow.State{Started: *start, CreatedAt: now()}
	grant, earlier, err := p.grantOf(state)
	if grant == nil {
		return err
	}
	start.Milestone = cmp.Or(start.Milestone, grant.MilestoneFor(start.Request), workflow.MilestoneIn(start.Request))
	if contract := grant.Contract(start.Milestone); contract != nil {
		start.Milestone, start.ContractDigest = contract.ID, cmp.Or(strings.TrimSpace(start.ContractDigest), contract.Digest())
	}
	state.Started = *start
	start.Covered = grant.Refusal(state, earlier, now()) == ""
	return err
}

// writeTemplates gives the files that the workflow may need a place to start from.
func (p *Project) writeTemplates(w *workflow.Workflow) (written []string, err error) {
	kind := w.Spec()
	for gate, needed := range map[string]bool{"plan": kind.Plan, "verification": kind.Verification && w.Effect() != workflow.ChangesCode} {
		if needed {
			written, err = append(written, w.AuthoredFile(gate)), cmp.Or(err, p.Store.Write(w.AuthoredFile(gate), []byte(w.Template(gate))))
		}
	}
	slices.Sort(written)
	return written, err
}
