package codemap

import (
	"context"
	"path"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
)

// Affected is what a change or some named files touch, and how far the map can be trusted about it.
type Affected struct {
	graph.Impact
	Provider string
	// Unmapped lists the source files among the changed whose dependents the map cannot know.
	Unmapped []string
	// Gaps is what the map lacks elsewhere.
	Gaps graph.Gaps
}

// Impact follows the dependents of the files, folders and symbols that the terms name or, without terms, of the current change.
// It calls currentChange only if it needs the change.
func Impact(
	ctx context.Context, p *project.Project, worktree git.Worktree, terms []string, currentChange func() ([]git.Change, error),
) (*Affected, error) {
	of := scope{files: worktree.Files}
	of.symbols = slices.ContainsFunc(terms, func(term string) bool { return of.files.Get(term) == "" })
	// A term that is no present file may name one that the change deleted.
	if len(terms) == 0 || of.symbols {
		change, err := currentChange()
		if err != nil {
			return nil, err
		}
		of.change = change
	}
	g, madeBy, err := currentMap(ctx, p, of)
	if err != nil {
		return nil, err
	}
	if len(terms) == 0 {
		return affectedBy(g, madeBy, pathsOf(of.change), of.change), nil
	}
	named, err := filesNamed(g, of.files, terms)
	if err != nil {
		return nil, err
	}
	return affectedBy(g, madeBy, named, of.change), nil
}

// filesNamed returns the files that the terms stand for, and refuses a term that stands for none.
func filesNamed(g *graph.Graph, files git.Tree, terms []string) ([]string, error) {
	var named []string
	for _, term := range terms {
		if files.Get(term) != "" {
			named = append(named, term)
			continue
		}
		matched := g.Match(term)
		if len(matched) == 0 {
			return nil, fault.Failed("no_match", "nothing on the code map matches %q", term).
				Then("zl graph query %s", shell.Quote(path.Base(term)))
		}
		named = append(named, matched...)
	}
	return sortedSet(named), nil
}

// affectedBy follows the dependents of the seeds. It leaves out the tests that the change deleted, since they cannot be run.
func affectedBy(g *graph.Graph, madeBy string, seeds []string, change []git.Change) *Affected {
	affected := &Affected{Impact: g.Impact(seeds), Provider: madeBy, Unmapped: []string{}, Gaps: g.Gaps}
	for _, name := range seeds {
		if madeBy == Builtin && graph.LeftOut(name) != "" {
			affected.Unmapped = append(affected.Unmapped, name)
		}
	}

	deleted := map[string]bool{}
	for _, c := range change {
		if c.New == "" {
			deleted[c.Path] = true
		}
	}
	affected.Tests = slices.DeleteFunc(affected.Tests, func(name string) bool { return deleted[name] })
	affected.Reached = slices.DeleteFunc(affected.Reached, func(r graph.Reached) bool { return r.Test && deleted[r.File] })
	return affected
}

func pathsOf(change []git.Change) []string {
	var paths []string
	for _, c := range change {
		paths = append(paths, c.Path)
	}
	return sortedSet(paths)
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func atMost[S ~[]T, T any](n int, items S) S { return items[:min(len(items), n)] }

// ImpactReport is an impact as --json and MCP give it.
type ImpactReport struct {
	Provider string   `json:"provider"`
	Changed  []string `json:"changed"`
	// Files are the dependents, the nearest first.
	Files    []string `json:"files"`
	Tests    []string `json:"tests"`
	Reached  []Route  `json:"reached"`
	Unmapped []string `json:"unmapped"`
}

// Route is a dependent with the files that lead from the change to it.
type Route struct {
	File string   `json:"file"`
	Path []string `json:"path"`
}

// Report spells out the route to each file.
func (a *Affected) Report() ImpactReport {
	report := ImpactReport{
		Provider: a.Provider,
		Changed:  a.Changed,
		Files:    []string{},
		Tests:    a.Tests,
		Reached:  []Route{},
		Unmapped: a.Unmapped,
	}
	paths := a.Paths()
	for _, r := range a.Reached {
		report.Files = append(report.Files, r.File)
		report.Reached = append(report.Reached, Route{File: r.File, Path: paths[r.File]})
	}
	return report
}
