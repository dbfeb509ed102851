// Package judge gathers the facts about a workflow, a bare change or a range, and has the gates evaluate them.
//
// Facts flow one way: they are gathered, evaluated once, and presented. This package runs no check and writes no record.
package judge

import (
	"context"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Options says what is to be judged, and on what terms beyond the settings.
type Options struct {
	// ID names the workflow. It defaults to the active one, or else the latest.
	ID string
	// Strict turns warnings into blocks, whatever the settings say.
	Strict bool
	// RequireSigned counts only signed acceptances, waivers and grants.
	RequireSigned bool
	// OnlyChecks leaves the other checks to other jobs.
	OnlyChecks []string
	// Mutate asks for mutants, whatever the settings say.
	Mutate bool
	// Approvals are those of the pull request that is judged.
	Approvals []Approval
	// Rerun, if set, takes the place of the recorded runs.
	Rerun *Rerun

	// reviewedUnder is the base branch's policy, while a range is judged.
	reviewedUnder *policy.Snapshot
	// asRecorded judges a completed workflow without regard to what came after it.
	asRecorded bool
}

// Rerun holds runs that were made just now.
type Rerun struct {
	Checks []gates.Check
	// Replayed says that the change could be laid out again, so the replays are fresh too.
	Replayed bool
	// State holds what was measured.
	State *workflow.State
}

// Gathered is the facts, with what they were worked out from.
type Gathered struct {
	// Workflow is nil for a bare change.
	Workflow *workflow.Workflow
	Facts    *gates.Facts
	View     *change.View
	// Subjects holds the change as each check sees it.
	Subjects map[string]evidence.Subject
	Proofs   Proofs
	Board    tasks.Board
	// Declared holds the waivers that commit trailers give, which are not on any record.
	Declared []workflow.Waived
}

// Judgement is a verdict with what it rests on.
type Judgement struct {
	*Gathered
	Verdict gates.Verdict
}

// Evaluate has the gates judge the facts.
func (g *Gathered) Evaluate() *Judgement {
	return &Judgement{Gathered: g, Verdict: gates.Evaluate(g.Facts)}
}

// Judge gives the verdict on the workflow that the options select.
func Judge(ctx context.Context, p *project.Project, options Options) (*Judgement, error) {
	gathered, err := Gather(ctx, p, options)
	if err != nil {
		return nil, err
	}
	return gathered.Evaluate(), nil
}

// Active gives the verdict on the active workflow, or nil if there is none.
func Active(ctx context.Context, p *project.Project) (*Judgement, error) {
	w, err := checkout.Active(p)
	if err != nil || w == nil {
		return nil, err
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return Workflow(ctx, p, w, worktree, Options{})
}

// IsAboutThisContent reports whether the checkout has a workflow of its own that is unfinished, or that ended on these very files.
func IsAboutThisContent(ctx context.Context, p *project.Project) (bool, error) {
	w, _, err := checkout.Current(p)
	if err != nil || w == nil || !w.Ended() {
		return w != nil, err
	}
	gathered, err := Gather(ctx, p, Options{ID: w.ID})
	if err != nil {
		return false, err
	}
	return w.Effect() == workflow.ChangesCode && !gathered.Facts.Superseded, nil
}

// Workflow gives the verdict on a workflow that is already open, in a working tree that is already scanned.
func Workflow(ctx context.Context, p *project.Project, w *workflow.Workflow, worktree git.Worktree, options Options) (*Judgement, error) {
	gathered, err := gatherWorkflow(ctx, p, w, worktree, options)
	if err != nil {
		return nil, err
	}
	return gathered.Evaluate(), nil
}

// Gather collects the facts about the workflow that the options select.
func Gather(ctx context.Context, p *project.Project, options Options) (*Gathered, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	current, _, err := checkout.Current(p)
	if err != nil && options.ID == "" { // a workflow that is named can be judged even while the branch's is damaged
		return nil, err
	}
	// If the branch's workflow is active, or ended on this very content, no other needs to be read.
	if options.ID == "" && current != nil && current.Status != workflow.Dropped {
		gathered, err := gatherWorkflow(ctx, p, current, worktree, options)
		if err != nil {
			return nil, err
		}
		if !gathered.Facts.Superseded {
			return gathered, nil
		}
	}

	w, err := checkout.Select(p, options.ID)
	if err != nil {
		return nil, err
	}
	gathered, err := gatherWorkflow(ctx, p, w, worktree, options)
	if err != nil {
		return nil, err
	}
	gathered.Facts.Inactive = !w.Ended() && (current == nil || current.ID != w.ID)
	return gathered, nil
}

func gatherWorkflow(
	ctx context.Context, p *project.Project, w *workflow.Workflow, worktree git.Worktree, options Options,
) (*Gathered, error) {
	g := &gatherer{project: p, options: options, state: &w.State, Gathered: &Gathered{Workflow: w}}
	if err := g.gatherChange(ctx, worktree); err != nil {
		return nil, err
	}
	if err := g.gatherRecord(ctx); err != nil {
		return nil, err
	}
	return g.Gathered, nil
}

// Bare is a change that no workflow governs.
type Bare struct {
	// State has no id. It holds the base, the policy and the runs.
	State                workflow.State
	Waivers, TestWaivers []workflow.Waived
	// ExcusesOldFailures is as in gates.Facts.
	ExcusesOldFailures bool
	// Drift is how the change loosens its base's policy.
	Drift []policy.Difference
	// Earlier holds the recorded runs of the workflows that are judged afresh. Only their failures count.
	Earlier []evidence.Run
}

// NewBare starts the judgement of a change without a workflow.
func NewBare(start workflow.Started) *Bare {
	return &Bare{State: workflow.State{Started: start, Status: workflow.Running}}
}

// GatherBare collects the facts about a bare change.
func GatherBare(ctx context.Context, p *project.Project, bare *Bare, worktree git.Worktree, options Options) (*Gathered, error) {
	g := &gatherer{project: p, options: options, state: &bare.State, Gathered: &Gathered{}}
	if err := g.gatherChange(ctx, worktree); err != nil {
		return nil, err
	}
	g.Facts.Waivers = bare.Waivers
	g.Facts.TestWaivers = slices.Concat(g.Facts.TestWaivers, bare.TestWaivers)
	g.Facts.Drift = bare.Drift
	g.Facts.ExcusesOldFailures = bare.ExcusesOldFailures
	return g.Gathered, nil
}

// ResultDigest identifies what there is to accept: the change and, where no code changes, what was written.
func (g *Gathered) ResultDigest() string {
	parts := []string{g.Workflow.ID, g.Facts.ChangeDigest}
	if g.Workflow.Effect() != workflow.ChangesCode {
		for _, gate := range workflow.AuthoredGates() {
			parts = append(parts, g.Workflow.Marks[gate].Digest)
		}
	}
	return text.Digest(parts...)
}

// Changes reports whether a file is part of the change.
func (g *Gathered) Changes(name string) bool {
	return slices.ContainsFunc(g.Facts.Change, func(c gates.Changed) bool { return c.Path == name })
}

// LatestRuns returns the deciding run of each check that has run on the present content.
func (g *Gathered) LatestRuns() []evidence.Run {
	var runs []evidence.Run
	for _, c := range g.Facts.Checks {
		if run, ran := c.Latest(); ran {
			runs = append(runs, run)
		}
	}
	return runs
}
