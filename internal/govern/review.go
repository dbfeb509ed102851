package govern

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// ReviewOptions says what completion-check is to judge.
type ReviewOptions struct {
	ID string
	// Base asks for the whole range since that revision, not for one workflow.
	Base string
	// Rerun trusts no recorded run.
	Rerun bool
	// Only leaves the other checks to other jobs.
	Only []string
}

// Reviewed is a verdict for someone who must decide on a merge.
type Reviewed struct {
	Checked
	Base      string
	Workflows []*Judgement
}

// Review judges one workflow or a range. It changes no tracked file.
func (p *Project) Review(ctx context.Context, options ReviewOptions) (*Reviewed, error) {
	p.only = options.Only
	if options.Base != "" {
		return p.reviewRange(ctx, options)
	}
	j, err := p.Judge(ctx, options.ID)
	if options.Rerun && fault.Is(err, "no_workflow") && workflow.Latest(p.Store) == "" {
		return p.reviewRange(ctx, ReviewOptions{Base: "HEAD", Rerun: true})
	}
	if err != nil {
		return nil, err
	}
	reviewed := &Reviewed{Checked: Checked{Judgement: j}, Workflows: []*Judgement{j}}
	if err := p.knownChecks(j.Facts.Policy); err != nil || !options.Rerun || j.Facts.Effect() != workflow.ChangesCode && !j.Facts.Superseded {
		return reviewed, err
	}
	return reviewed, p.rerun(ctx, reviewed)
}

func (p *Project) knownChecks(terms policy.Snapshot) error {
	for _, name := range p.only {
		if _, declared := terms.Checks[name]; !declared {
			return fault.Usage("there is no check %q; %s", name, text.Choices(name, terms.CheckNames()))
		}
	}
	return nil
}

// rerun puts fresh runs in the place of a workflow's recorded ones.
func (p *Project) rerun(ctx context.Context, r *Reviewed) error {
	f, w := r.Facts, r.Workflow
	if f.Superseded { // a failure now need not be the one that was waived
		f.Waivers = slices.DeleteFunc(f.Waivers, func(waiver workflow.Waived) bool { return waiver.Gate == "verification" })
	}
	start := workflow.Started{Intent: w.Intent, Base: r.view.seen.Base, Leftovers: w.Leftovers, Policy: policy.Baseline{Settings: f.Policy}}
	// Where the change cannot be laid out again, the replays stay as recorded and every check runs.
	replayable := !f.Superseded && p.Repo.Resolve(ctx, start.Base.Commit) != ""
	if start.Base.Head = p.Repo.Head; !replayable {
		start.Intent, start.Base = workflow.AsKind, workflow.Base{Commit: p.Repo.Head, Head: p.Repo.Head}
	}
	fresh, err := p.proveBare(ctx, &bareJournal{state: workflow.State{Started: start}, waivers: f.Waivers}, CheckOptions{Force: !replayable}, false)
	if fresh == nil {
		return err
	}
	for i, recorded := range f.Checks {
		at := slices.IndexFunc(fresh.Facts.Checks, func(c gates.Check) bool { return c.Name == recorded.Name })
		if f.Checks[i] = fresh.Facts.Checks[at]; !replayable {
			f.Checks[i].Due, f.Checks[i].TouchesTests, f.Checks[i].Replays = true, recorded.TouchesTests && recorded.Due, recorded.Replays
		}
	}
	f.Superseded, f.Rerun = false, true
	r.Runs, r.Verdict = fresh.Runs, gates.Evaluate(f)
	return err
}

// mergeBase finds where the branch left ref, and says what to fetch if this clone cannot tell.
func (p *Project) mergeBase(ctx context.Context, ref string) (tip, fork string, err error) {
	branch := strings.TrimPrefix(ref, "origin/")
	tip = cmp.Or(p.Repo.Resolve(ctx, ref), p.Repo.Resolve(ctx, "origin/"+branch))
	if fork = p.Repo.MergeBase(ctx, tip, p.Repo.Head); fork != "" {
		return tip, fork, nil
	}
	fetch, problem := "git fetch origin ", "is not in this clone"
	if p.Repo.Shallow() {
		fetch, problem = "git fetch --unshallow origin ", "shares no history with HEAD in this shallow clone"
	} else if tip != "" {
		return "", "", fault.Failed("no_merge_base", "%s shares no history with HEAD", ref).Then("name the branch that this one was made from")
	}
	if isCommit := len(branch) >= 40 && strings.Trim(branch, "0123456789abcdef") == ""; !isCommit {
		branch = "+refs/heads/" + branch + ":refs/remotes/origin/" + branch
	}
	return "", "", fault.Environment("history_missing", "the base %s %s", ref, problem).Then("%s", fetch+shell.Quote(branch))
}

// termsAt settles the policy for a range: the one at the base's tip, unless a signer has agreed to the branch's.
func (p *Project) termsAt(ctx context.Context, tip, fork string, files git.Tree, r *gates.Range) (policy.Snapshot, []policy.Difference, error) {
	present, err := p.baseline(p.PresentSettings(files))
	if err != nil {
		return policy.Snapshot{}, nil, err
	}
	atTip, hasPolicy, err := p.policyAt(ctx, tip)
	if err != nil {
		return policy.Snapshot{}, nil, fault.Failed("invalid_file", "at %s: %v", r.Base, err).Then("correct the settings on %s", r.Base)
	}
	terms := atTip.Settings
	if r.NoPolicy = !hasPolicy; r.NoPolicy {
		terms = present.Settings
	}
	p.review = &terms
	var drift []policy.Difference
	if hasPolicy {
		// What the base has changed since the fork is not the branch's doing.
		atFork, found, _ := p.policyAt(ctx, fork)
		if !found {
			atFork = atTip
		}
		r.NewerChecks = slices.DeleteFunc(terms.CheckNames(), func(name string) bool {
			return found && reflect.DeepEqual(atFork.Settings.Checks[name], terms.Checks[name])
		})
		if drift = policy.Drift(atFork.Settings, present.Settings); !found && !p.Settings.HasManifest {
			drift = nil // the branch is older than the project's use of zl
		}
		if r.SignedLock = len(drift) > 0 && p.signedLock(present.Settings, p.verifier(ctx, nil)); r.SignedLock {
			terms = present.Settings
			terms.Signers = atTip.Settings.Signers
		} else if atFork.Lock != nil && present.Lock == nil {
			drift = append(drift, policy.Difference{Path: "lock", Before: "present", Loosens: true})
		}
	}
	r.WantsSigned, r.NoSigners = p.RequireSigned || terms.Consent.Minimum == string(workflow.Signed), len(atTip.Settings.Signers) == 0
	if r.WantsSigned && r.NoSigners {
		p.RequireSigned, terms.Consent.Minimum = false, string(workflow.Asserted)
	}
	if r.NoSigners {
		terms.Signers = nil
	}
	if p.RequireSigned { // or a change could escape the signatures by having no workflow
		terms.Gates = maps.Collect(maps.All(terms.Gates))
		terms.Gates["governed"] = "block"
	}
	return terms, drift, nil
}

func (p *Project) reviewRange(ctx context.Context, options ReviewOptions) (*Reviewed, error) {
	tip, fork, err := p.mergeBase(ctx, options.Base)
	if err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	r := &gates.Range{Base: options.Base, Rerun: options.Rerun}
	terms, drift, err := p.termsAt(ctx, tip, fork, worktree.Files, r)
	if err = cmp.Or(err, p.knownChecks(terms.With(p.PresentSettings(worktree.Files)))); err != nil {
		return nil, err
	}
	reviewed := &Reviewed{Base: options.Base}
	var rewritten []planning.Break
	if reviewed.Workflows, rewritten, err = p.workflowsSince(ctx, fork, worktree); err != nil {
		return nil, err
	}
	journal := rangeJournal(reviewed.Workflows, options.Rerun)
	journal.project, journal.state.Base, journal.state.Policy.Settings = p, workflow.Base{Commit: fork, Head: p.Repo.Head}, terms
	if options.Rerun {
		fresh, err := p.proveBare(ctx, journal, CheckOptions{}, false)
		if err != nil {
			return nil, err
		}
		reviewed.Checked = *fresh
	} else if reviewed.Judgement, err = journal.add(ctx, worktree); err != nil {
		return nil, err
	}
	r.Whole = reviewed.Facts
	r.Whole.Drift, r.Whole.Breaks = drift, rewritten
	if p.Repo.Kept, err = p.temp(); err != nil { // merged versions are not worth a place in the project
		return nil, err
	}
	r.Workflows = p.markRedone(ctx, reviewed)
	r.Ungoverned = p.ungoverned(ctx, reviewed, reviewed.Workflows)
	for _, w := range r.Workflows {
		cited := slices.DeleteFunc(slices.Clone(w.Facts.Workflow.Citations()), func(c trace.Citation) bool { return !slices.Contains(r.Ungoverned, c.Path) })
		if w.Facts.Workflow.Status == workflow.Complete {
			r.Whole.Citations = append(r.Whole.Citations, p.standings(ctx, cited, r.Ungoverned, fork)...)
		}
	}
	r.Whole.Waivers, r.Lapsed = p.standingWaivers(ctx, reviewed, r.Ungoverned)
	r.Whole.Privacy, err = p.privacyFindings()
	reviewed.Verdict = gates.Review(r)
	return reviewed, err
}

// rangeJournal starts the judgement of a range as one change, with what its workflows bring to it.
func rangeJournal(workflows []*Judgement, rerun bool) *bareJournal {
	journal := &bareJournal{state: workflow.State{Status: workflow.Running, Started: workflow.Started{Intent: workflow.AsKind}}}
	var intents []string
	for _, j := range workflows {
		if j.Workflow.Status != workflow.Complete || j.Workflow.Claimed() {
			continue
		}
		if journal.waivers = append(journal.waivers, j.Facts.Waivers...); j.Workflow.Effect() == workflow.ChangesCode {
			intents = append(intents, j.Workflow.Intent)
		}
		if s := &journal.state; !rerun {
			s.Runs, s.Replays = append(s.Runs, j.Workflow.Runs...), append(s.Replays, j.Workflow.Replays...)
			s.Leftovers, s.Writebacks = append(s.Leftovers, j.Workflow.Leftovers...), j.Workflow.Writebacks
		}
	}
	// With several, the merge base is not the code that a fix was made to.
	if len(intents) == 1 {
		journal.state.Intent = intents[0]
	}
	return journal
}

// workflowsSince judges the workflows whose record is new or longer since a commit, oldest first. It also finds records that were rewritten.
func (p *Project) workflowsSince(ctx context.Context, commit string, worktree git.Worktree) (judged []*Judgement, rewritten []planning.Break, err error) {
	dir := path.Dir((&workflow.State{ID: "id"}).Dir())
	before, err := p.Repo.TreeAt(ctx, commit, dir)
	if err != nil {
		return nil, nil, err
	}
	p.asRecorded = true
	defer func() { p.asRecorded = false }()
	for _, id := range workflow.IDs(p.Store) {
		ledger := dir + "/" + id + "/events.jsonl"
		data, err := p.Store.Read(ledger)
		if content := []byte(text.Decode(data)); err != nil || p.Repo.Holds(before.Get(ledger), content) {
			continue
		} else if old, _ := p.Repo.Read(ctx, before.Get(ledger)); !bytes.HasPrefix(squeeze(content), squeeze(old)) {
			rewritten = append(rewritten, planning.Break{Path: ledger, Line: 1, Problem: "the branch rewrites events that the base already holds"})
		}
		w, err := workflow.Open(p.Store, id)
		if err != nil {
			return nil, nil, err
		}
		j, err := p.judge(ctx, w, worktree)
		if err != nil {
			return nil, nil, err
		}
		judged = append(judged, j)
	}
	slices.SortStableFunc(judged, func(a, b *Judgement) int { return a.Workflow.CreatedAt.Compare(b.Workflow.CreatedAt) })
	return judged, rewritten, nil
}

func squeeze(data []byte) []byte { return bytes.Join(bytes.Fields(data), nil) }

// All judges every workflow as it was recorded, newest first.
func (p *Project) All(ctx context.Context) ([]*Judgement, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	judged, _, err := p.workflowsSince(ctx, "", worktree)
	slices.Reverse(judged)
	return judged, err
}
