package check

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Trace works the requirements matrix out from the documents, the code, and the runs on the present content.
// It runs nothing. The runs of zl check count whether a workflow made them or not.
func Trace(ctx context.Context, p *project.Project, confirmed []string) (matrix.Matrix, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return matrix.Matrix{}, err
	}
	home, err := tempStore(p)
	if err != nil {
		return matrix.Matrix{}, err
	}
	present, err := p.Baseline(p.PresentPolicy(worktree.Files))
	if err != nil {
		return matrix.Matrix{}, err
	}
	bare := judge.NewBare(workflow.Started{Base: change.BaseAtHead(p), Policy: present})
	loadRunCache(home, &bare.State, worktree)
	if err := addWorkflowRuns(p, &bare.State); err != nil {
		return matrix.Matrix{}, err
	}
	gathered, err := judge.GatherBare(ctx, p, bare, worktree, judge.Options{})
	if err != nil {
		return matrix.Matrix{}, err
	}
	reportDirs := []string{p.Store.Path(planning.LocalDir), home.Path(planning.LocalDir)}
	return matrix.Build(p, gathered.View.Files, gathered.LatestRuns(), reportDirs, confirmed)
}

func addWorkflowRuns(p *project.Project, state *workflow.State) error {
	w, err := checkout.Select(p, "")
	if fault.Is(err, "no_workflow") || fault.Is(err, "not_migrated") {
		return nil
	}
	if err != nil {
		return err
	}
	state.Runs = append(state.Runs, w.Runs...)
	state.Leftovers = append(state.Leftovers, w.Leftovers...)
	state.Writebacks = w.Writebacks
	// An id begins with the run's time.
	slices.SortStableFunc(state.Runs, func(a, b evidence.Run) int { return strings.Compare(a.ID, b.ID) })
	return nil
}
