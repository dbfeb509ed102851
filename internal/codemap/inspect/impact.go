package inspect

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// ImpactOptions says where to start from.
type ImpactOptions struct {
	// Terms are files, folders and symbols. Without any, it is the current change.
	Terms []string
	// WriteReport asks for a report. None is left in a project that zl does not govern.
	WriteReport bool
}

// ImpactResult is what a change reaches.
type ImpactResult struct {
	Affected *codemap.Affected
	Summary  codemap.ImpactReport
	// Report is empty if none was written.
	Report string
}

// Impact follows the dependents of what the terms name.
func Impact(ctx context.Context, p *project.Project, opts ImpactOptions) (ImpactResult, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return ImpactResult{}, err
	}
	currentChange := func() ([]git.Change, error) { return change.Current(ctx, p, worktree) }
	affected, err := codemap.Impact(ctx, p, worktree, opts.Terms, currentChange)
	if err != nil {
		return ImpactResult{}, err
	}
	result := ImpactResult{Affected: affected, Summary: affected.Report()}
	if !opts.WriteReport || !p.Store.Exists(planning.Dir) {
		return result, nil
	}
	routes := result.Routes()
	result.Report = codemap.GraphFile(p, "GRAPH_IMPACT.md")
	return result, report.Write(p, report.Report{
		File:    result.Report,
		Title:   "Graph impact",
		Status:  text.Count(len(routes), "dependent file"),
		Details: routes,
	})
}

// Routes spells out the way from the change to each dependent.
func (r ImpactResult) Routes() []string {
	var routes []string
	for _, reached := range r.Summary.Reached {
		routes = append(routes, strings.Join(reached.Path, " → "))
	}
	return routes
}

// ChangedSettings lists the changed files of build settings, whose effect no map can know.
func (r ImpactResult) ChangedSettings() []string {
	return slices.DeleteFunc(slices.Clone(r.Summary.Changed), func(name string) bool { return !graph.Settings(name) })
}
