// Package check runs the checks and replays that are due, records them, and returns the verdict.
// It is what zl check and zl completion-check call.
package check

import (
	"cmp"
	"context"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/checkpoint"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/record"
	"github.com/zl/zl/workflow"
)

// Options says what is to be run.
type Options struct {
	judge.Options
	// Base and Intent describe a bare change. A workflow has its own.
	Base, Intent string
	// ByPerson says that no agent is calling, so the change is never that of an agent's turn.
	ByPerson bool
	// Environment is as in evidence.Run.
	Environment string
	// Only runs these checks, due or not, and no others.
	Only []string
	// Force ignores earlier results, and Afresh does so for some checks.
	Force  bool
	Afresh []string
}

// Outcome is a run as a user is told of it.
type Outcome struct {
	evidence.Run
	// Cached says that the run is an earlier pass on the same content.
	Cached   bool
	Excerpts []evidence.Excerpt
	Log      string
}

// Result is a verdict with the runs behind it. It can come with an error, to show what had run by then.
type Result struct {
	*judge.Judgement
	Runs []Outcome
	// DefaultBranch is set if the branch was judged against it, because nothing was uncommitted.
	DefaultBranch string
	// SinceMessage says that the change is what the calling agent has done since the user's message.
	SinceMessage bool
}

// Report returns the verdict with its runs, for programs.
func (r *Result) Report() judge.Report {
	report := r.Judgement.Report()
	report.Base = r.DefaultBranch
	report.Runs = []judge.RunSummary{}
	for _, run := range r.Runs {
		report.Runs = append(report.Runs, judge.RunSummary{
			Check:    run.Check,
			Command:  run.Command,
			OK:       run.OK(),
			ExitCode: run.ExitCode,
			Passed:   run.Passed,
			Failed:   run.Failed,
			Skipped:  run.Skipped,
			Cached:   run.Cached,
		})
	}
	return report
}

// Run checks the active workflow or the one that is named.
// Outside a workflow it checks the bare change, and leaves nothing to commit. It keeps the tree as a checkpoint.
func Run(ctx context.Context, p *project.Project, options Options) (*Result, error) {
	stopWatching := p.Repo.Watch()
	defer stopWatching()
	result, err := judgeWhatIsThere(ctx, p, options)
	if err != nil {
		return result, err
	}
	if err := checkpoint.Keep(ctx, p, result.Judgement); err != nil {
		p.Notify("no checkpoint was kept: " + err.Error())
	}
	return result, nil
}

func judgeWhatIsThere(ctx context.Context, p *project.Project, options Options) (*Result, error) {
	w, err := namedOrActive(p, options.ID)
	if err != nil {
		return nil, err
	}
	if w == nil {
		for _, step := range judge.AttachSteps(p) {
			p.Notify("judging without a workflow; " + step.Command + ": " + step.Reason)
		}
		return runBare(ctx, p, options)
	}
	if options.Base != "" || options.Intent != "" && options.Intent != w.Intent {
		return nil, fault.Failed("workflow_active", "workflow %s is active, and has its own base and intent", w.ID).Then("zl check")
	}
	return RunWorkflow(ctx, p, w, options, func(result *Result) ([]workflow.Event, error) { return keepEvidenceCurrent(p, result) })
}

func namedOrActive(p *project.Project, id string) (*workflow.Workflow, error) {
	if id != "" {
		return workflow.Open(p.Store, id)
	}
	return checkout.Active(p)
}

// keepEvidenceCurrent gives a workflow its first evidence record, and writes its views again where they lack something.
func keepEvidenceCurrent(p *project.Project, result *Result) ([]workflow.Event, error) {
	w := result.Workflow
	switch {
	case len(w.Records) == 0:
		return []workflow.Event{&workflow.Recorded{Summary: cmp.Or(w.Request, w.Kind), Type: "verification"}}, nil
	case w.Status == workflow.Stopped:
		return []workflow.Event{&workflow.Resumed{}}, nil
	case !result.Facts.HasEvidence, len(result.Facts.UnwrittenFiles) > 0, len(result.View.PendingEvents(&w.State)) > 0:
		return nil, record.Save(p, result.Gathered)
	}
	return nil, nil
}
