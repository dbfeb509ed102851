package check

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// ReviewOptions says what completion-check is to judge.
type ReviewOptions struct {
	judge.Options
	// Base asks for the whole range since that revision, not for one workflow.
	Base string
	// RunAgain trusts no recorded run.
	RunAgain bool
}

// Reviewed is a verdict for someone who must decide on a merge.
type Reviewed struct {
	Result
	Base      string
	Workflows []*judge.Judgement
}

// Report returns the verdict with the workflows that it covers, for programs.
func (r *Reviewed) Report() judge.Report {
	report := r.Result.Report()
	if r.Base == "" {
		return report
	}
	report.Base = r.Base
	report.Workflows = []judge.Summary{}
	for _, j := range r.Workflows {
		summary := judge.Summarise(&j.Workflow.State)
		report.Workflow = &summary
		report.Workflows = append(report.Workflows, summary)
	}
	return report
}

// Review judges one workflow or a range. It changes no tracked file.
func Review(ctx context.Context, p *project.Project, options ReviewOptions) (*Reviewed, error) {
	if options.Base != "" {
		return reviewRange(ctx, p, options)
	}
	recorded, err := judge.Gather(ctx, p, options.Options)
	if options.RunAgain && fault.Is(err, "no_workflow") {
		latest, err := workflow.LatestID(p.Store)
		if err != nil {
			return nil, err
		}
		if latest == "" {
			options.Base = "HEAD"
			return reviewRange(ctx, p, options)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := judge.KnownChecks(recorded.Facts.Policy.Policy, options.OnlyChecks); err != nil {
		return nil, err
	}

	result := &Result{}
	if options.RunAgain && (recorded.Facts.Effect() == workflow.ChangesCode || recorded.Facts.Superseded) {
		result, err = rerunWorkflow(ctx, p, recorded, options.Options)
		if err != nil {
			return nil, err
		}
	} else {
		result.Judgement = recorded.Evaluate()
	}
	return &Reviewed{Result: *result, Workflows: []*judge.Judgement{result.Judgement}}, nil
}

// rerunWorkflow judges a workflow by fresh runs in place of its recorded ones.
func rerunWorkflow(ctx context.Context, p *project.Project, recorded *judge.Gathered, options judge.Options) (*Result, error) {
	start := workflow.Started{
		Intent:    workflow.AsKind,
		Base:      change.BaseAtHead(p),
		Leftovers: recorded.Workflow.Leftovers,
		Policy:    policy.Baseline{Settings: recorded.Facts.Policy},
	}
	// Where the change cannot be laid out again, the replays stay as recorded and every check runs.
	base := recorded.View.Seen.Base
	replayable := !recorded.Facts.Superseded && p.Repo.History().Resolve(ctx, base.Commit) != ""
	if replayable {
		start.Intent = recorded.Workflow.Intent
		start.Base = base
		start.Base.Head = p.Repo.Head
	}
	bare := judge.NewBare(start)
	bare.Waivers = judge.WaiversForRerun(recorded.Facts)
	bare.TestWaivers = recorded.Facts.TestWaivers
	if replayable {
		bare.Earlier = recorded.Workflow.Runs
	}
	fresh, err := proveAfresh(ctx, p, bare, Options{Options: options, Force: !replayable})
	if err != nil {
		return nil, err
	}

	options.Rerun = &judge.Rerun{Checks: fresh.Facts.Checks, Replayed: replayable, State: &bare.State}
	j, err := judge.Workflow(ctx, p, recorded.Workflow, recorded.View.Worktree, options)
	if err != nil {
		return nil, err
	}
	return &Result{Judgement: j, Runs: fresh.Runs}, nil
}

func reviewRange(ctx context.Context, p *project.Project, options ReviewOptions) (*Reviewed, error) {
	branch, err := judge.OpenBranch(ctx, p, options.Base, options.RunAgain, options.Options)
	if err != nil {
		return nil, err
	}
	whole, runs, err := gatherWholeChange(ctx, p, branch, options.RunAgain)
	if err != nil {
		return nil, err
	}
	j, err := branch.Judge(ctx, p, whole)
	if err != nil {
		return nil, err
	}
	return &Reviewed{Result: Result{Judgement: j, Runs: runs}, Base: options.Base, Workflows: branch.Workflows}, nil
}

func gatherWholeChange(ctx context.Context, p *project.Project, branch *judge.Branch, runAgain bool) (*judge.Gathered, []Outcome, error) {
	if !runAgain {
		whole, err := judge.GatherBare(ctx, p, branch.Whole, branch.Worktree, branch.Options)
		return whole, nil, err
	}
	fresh, err := proveAfresh(ctx, p, branch.Whole, Options{Options: branch.Options})
	if err != nil {
		return nil, nil, err
	}
	return fresh.Gathered, fresh.Runs, nil
}
