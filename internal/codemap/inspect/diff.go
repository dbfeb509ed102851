package inspect

import (
	"context"
	"fmt"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
)

// Differences is how the map differs from its baseline.
type Differences struct {
	Nodes      graph.Difference `json:"nodes"`
	Edges      graph.Difference `json:"edges"`
	Hyperedges graph.Difference `json:"hyperedges"`
	Report     string           `json:"-"`
}

// Diff compares the map with its baseline, and writes a report.
func Diff(ctx context.Context, p *project.Project) (Differences, error) {
	baseline := codemap.GraphFile(p, codemap.GraphBaseline)
	if !p.Store.Exists(baseline) {
		return Differences{}, fault.Failed("no_baseline", "there is no earlier map to compare with").Then("zl graph diff --save-baseline")
	}
	before, err := codemap.ReadGraph(p, baseline)
	if err != nil {
		return Differences{}, err
	}
	after, err := codemap.CodeMap(ctx, p)
	if err != nil {
		return Differences{}, err
	}
	diff := Differences{Report: codemap.GraphFile(p, "GRAPH_DIFF.md")}
	diff.Nodes, diff.Edges, diff.Hyperedges = graph.Diff(before, after)
	details := diff.Details()
	return diff, report.Write(p, report.Report{
		File:    diff.Report,
		Title:   "Code map diff",
		Status:  text.Count(len(details), "difference"),
		Details: append(diff.Counts(), details...),
	})
}

// Counts says how many of each part were added and removed.
func (d Differences) Counts() []string {
	count := func(name string, part graph.Difference) string {
		return fmt.Sprintf("%s: +%d / -%d", name, len(part.Added), len(part.Removed))
	}
	return []string{count("Nodes", d.Nodes), count("Edges", d.Edges), count("Hyperedges", d.Hyperedges)}
}

// Details lists what was added and removed.
func (d Differences) Details() []string {
	var lines []string
	for _, part := range []graph.Difference{d.Nodes, d.Edges, d.Hyperedges} {
		for _, id := range part.Added {
			lines = append(lines, "added "+id)
		}
		for _, id := range part.Removed {
			lines = append(lines, "removed "+id)
		}
	}
	return lines
}
