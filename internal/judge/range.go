package judge

import (
	"context"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/trace"
	"github.com/zl/zl/workflow"
)

// Branch is a range whose terms and workflows are known, and whose checks may still have to be run.
type Branch struct {
	// Workflows holds those whose record is new or longer in the range, oldest first.
	Workflows []*Judgement
	// Whole is the range as one change, and Options the terms on which that is judged.
	Whole    *Bare
	Options  Options
	Worktree git.Worktree

	base      string
	fork      string
	rerun     bool
	terms     rangeTerms
	rewritten []planning.Break
}

// OpenBranch reads the range from the merge base with a revision to the working tree.
// With rerun, the recorded runs are left out.
func OpenBranch(ctx context.Context, p *project.Project, base string, rerun bool, options Options) (*Branch, error) {
	tip, fork, err := change.Fork(ctx, p, base)
	if err != nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	present := p.PresentPolicy(worktree.Files)
	terms, err := readRangeTerms(ctx, p, rangeEnds{base: base, tip: tip, fork: fork}, present, options.RequireSigned)
	if err != nil {
		return nil, err
	}
	if err := KnownChecks(terms.policy.With(present).Policy, options.OnlyChecks); err != nil {
		return nil, err
	}

	options.reviewedUnder = &terms.policy
	options.RequireSigned = options.RequireSigned && !terms.noSigners
	workflows, rewritten, err := workflowsSince(ctx, p, fork, worktree, options)
	if err != nil {
		return nil, err
	}
	whole := wholeChange(workflows, rerun)
	whole.State.Base = workflow.Base{Commit: fork, Head: p.Repo.Head}
	whole.State.Policy.Settings = terms.policy
	return &Branch{
		Workflows: workflows,
		Whole:     whole,
		Options:   options,
		Worktree:  worktree,
		base:      base,
		fork:      fork,
		rerun:     rerun,
		terms:     terms,
		rewritten: rewritten,
	}, nil
}

// wholeChange starts the judgement of a range as one change, with what its workflows bring to it.
func wholeChange(workflows []*Judgement, rerun bool) *Bare {
	whole := NewBare(workflow.Started{Intent: workflow.AsKind})
	var intents []string
	for _, j := range workflows {
		w := j.Workflow
		if w.Status != workflow.Complete || w.Claimed() {
			continue
		}
		whole.Waivers = append(whole.Waivers, j.Facts.Waivers...)
		whole.TestWaivers = append(whole.TestWaivers, j.Facts.TestWaivers...)
		if w.Effect() == workflow.ChangesCode {
			intents = append(intents, w.Intent)
		}
		whole.Earlier = append(whole.Earlier, w.Runs...)
		if !rerun {
			whole.State.Runs = append(whole.State.Runs, w.Runs...)
			whole.State.Replays = append(whole.State.Replays, w.Replays...)
			whole.State.Measures = append(whole.State.Measures, w.Measures...)
			whole.State.Mutations = append(whole.State.Mutations, w.Mutations...)
			whole.State.Leftovers = append(whole.State.Leftovers, w.Leftovers...)
			whole.State.Writebacks = w.Writebacks
		}
	}
	// Prose that light work left unrun has no recorded run to go by.
	if !rerun && slices.ContainsFunc(workflows, func(j *Judgement) bool { return j.Workflow.Kind == workflow.LightKind }) {
		whole.State.Kind = workflow.LightKind
	}
	// With several, the merge base is not the code that a fix was made to.
	if len(intents) == 1 {
		whole.State.Intent = intents[0]
	}
	return whole
}

// AddBranchWaivers gives a bare change the consent of the workflows that were completed since its base.
func AddBranchWaivers(ctx context.Context, p *project.Project, bare *Bare, options Options) error {
	base := bare.State.Base.Commit
	if base == p.Repo.Head || !p.Store.Exists(workflowsDir) {
		return nil
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return err
	}
	options.reviewedUnder = &bare.State.Policy.Settings
	options.ID = ""
	workflows, _, err := workflowsSince(ctx, p, base, worktree, options)
	if err != nil {
		return err
	}
	for _, j := range workflows {
		if j.Workflow.Status != workflow.Complete || j.Workflow.Break() != nil {
			continue
		}
		bare.TestWaivers = append(bare.TestWaivers, j.Facts.TestWaivers...)
		if j.View.Fingerprint == j.View.Seen.Fingerprint {
			bare.Waivers = append(bare.Waivers, waiversInEffect(j)...)
		}
	}
	return nil
}

// Judge gathers the facts that only a range has, beside those of its whole change, and gives the verdict.
func (b *Branch) Judge(ctx context.Context, p *project.Project, wholeChange *Gathered) (*Judgement, error) {
	scratch, err := p.TempDir() // merged versions of files are not worth a place in the project
	if err != nil {
		return nil, err
	}
	books := &accounting{repo: p.Repo.KeepingIn(scratch), whole: wholeChange, workflows: b.Workflows}
	r := &gates.Range{
		Base:        b.base,
		Rerun:       b.rerun,
		Workflows:   books.markRedone(ctx),
		Ungoverned:  books.unaccounted(ctx, b.Workflows),
		NoPolicy:    b.terms.noPolicy,
		NoSigners:   b.terms.noSigners,
		SignedLock:  b.terms.signedLock,
		WantsSigned: b.terms.wantsSigned,
		NewerChecks: b.terms.newerChecks,
	}

	facts := *wholeChange.Facts
	facts.Drift = b.terms.drift
	facts.Breaks = b.rewritten
	facts.Citations = b.citationsOf(ctx, p, r.Ungoverned)
	facts.Waivers, r.Lapsed = books.standingWaivers(ctx, r.Ungoverned)
	facts.Privacy, err = privacyFindings(p)
	if err != nil {
		return nil, err
	}
	r.Whole = &facts
	gathered := &Gathered{Facts: r.Whole, View: wholeChange.View, Subjects: wholeChange.Subjects, Proofs: wholeChange.Proofs}
	return &Judgement{Gathered: gathered, Verdict: gates.Review(r)}, nil
}

// citationsOf says what has become of the passages that completed workflows cite in the named files.
func (b *Branch) citationsOf(ctx context.Context, p *project.Project, files []string) []trace.Standing {
	var standings []trace.Standing
	for _, j := range b.Workflows {
		if j.Workflow.Status != workflow.Complete {
			continue
		}
		cited := slices.DeleteFunc(j.Workflow.Citations(), func(c trace.Citation) bool { return !slices.Contains(files, c.Path) })
		standings = append(standings, docs.Standings(ctx, p, cited, files, b.fork)...)
	}
	return standings
}
