// Package inspect answers the questions that people ask of the code map, and writes the reports on them:
// its size and freshness, how it has changed, what a change reaches, and where the risk is.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/internal/text"
)

// Summary is a map's size and its gaps.
type Summary struct {
	Provider   string `json:"provider"`
	Files      int    `json:"files"`
	Nodes      int    `json:"nodes"`
	Edges      int    `json:"edges"`
	Hyperedges int    `json:"hyperedges"`
	graph.Gaps
}

// Summarise counts a map.
func Summarise(g *graph.Graph, providerName string) Summary {
	gaps := graph.Gaps{Unresolved: append([]graph.Unresolved{}, g.Unresolved...), LeftOut: map[string]int{}}
	maps.Copy(gaps.LeftOut, g.LeftOut)
	return Summary{
		Provider:   providerName,
		Files:      len(g.Files()),
		Nodes:      len(g.Nodes),
		Edges:      len(g.Edges),
		Hyperedges: len(g.Hyperedges),
		Gaps:       gaps,
	}
}

// Lines describes the map, and lists up to mostUnresolved of its unresolved imports.
func (s Summary) Lines(mostUnresolved int) []string {
	lines := []string{
		fmt.Sprintf("Graph: %d nodes, %d edges, %d hyperedges, in %s", s.Nodes, s.Edges, s.Hyperedges, text.Count(s.Files, "file")),
	}
	for _, language := range slices.Sorted(maps.Keys(s.LeftOut)) {
		lines = append(lines, fmt.Sprintf("Left out: %s, %s", language, text.Count(s.LeftOut[language], "file")))
	}
	if s.Provider == codemap.Builtin {
		lines = append(lines, fmt.Sprintf("Unresolved imports: %d", len(s.Unresolved)))
	}
	for _, u := range s.Unresolved[:min(len(s.Unresolved), mostUnresolved)] {
		lines = append(lines, fmt.Sprintf("%s:%d %s", u.File, u.Line, u.Import))
	}
	return lines
}

// MapStatus is the stored map's summary and freshness.
type MapStatus struct {
	Summary
	Freshness provider.Freshness `json:"freshness"`
	// Exists is false if no map could be read.
	Exists bool `json:"-"`
}

// Status describes the map as it was last made. It builds nothing.
func Status(ctx context.Context, p *project.Project) (MapStatus, error) {
	freshness, err := codemap.GraphFreshness(ctx, p)
	if err != nil {
		return MapStatus{}, err
	}
	stored, _ := codemap.StoredMap(ctx, p, true) // the freshness says what is wrong with it
	return MapStatus{
		Summary:   Summarise(cmp.Or(stored, &graph.Graph{}), freshness.Provider),
		Freshness: freshness,
		Exists:    stored != nil,
	}, nil
}

// FreshnessResult is the map's freshness, and the report that holds it.
type FreshnessResult struct {
	provider.Freshness
	Report string
}

// Freshness says whether the map matches the code, and writes a report.
func Freshness(ctx context.Context, p *project.Project) (FreshnessResult, error) {
	freshness, err := codemap.GraphFreshness(ctx, p)
	if err != nil {
		return FreshnessResult{}, err
	}
	result := FreshnessResult{Freshness: freshness, Report: codemap.GraphFile(p, "GRAPH_FRESHNESS.md")}
	return result, report.Write(p, report.Report{
		File:    result.Report,
		Title:   "Code map freshness",
		Status:  string(freshness.Status),
		Details: append([]string{freshness.Detail}, freshness.Relevant...),
	})
}

// Query finds files and symbols by name.
func Query(ctx context.Context, p *project.Project, words string) ([]graph.Node, error) {
	const mostMatches = 12
	current, err := codemap.CodeMap(ctx, p)
	if err != nil {
		return nil, err
	}
	return current.Query(words, mostMatches), nil
}
