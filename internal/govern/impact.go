package govern

import (
	"context"
	"path"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	codemap "github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Impact is what a change or some named files touch.
type Impact struct {
	codemap.Impact
	Provider string
	// Unmapped lists the source files among the changed whose dependents the map cannot know.
	Unmapped []string
	// Gaps is what the map lacks elsewhere.
	Gaps codemap.Gaps
}

// Impact follows the dependents of what the terms name or, without terms, of the current change.
func (p *Project) Impact(ctx context.Context, terms []string) (*Impact, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	var change []git.Change
	needsSymbols := slices.ContainsFunc(terms, func(term string) bool { return worktree.Files.Get(term) == "" })
	if len(terms) == 0 || needsSymbols {
		if change, err = p.currentChange(ctx, worktree); err != nil {
			return nil, err
		}
	}
	graph, provider, err := p.currentMap(ctx, worktree.Files, change, needsSymbols)
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, term := range terms {
		matched := []string{term}
		if worktree.Files.Get(term) == "" {
			matched = graph.Match(term)
		}
		if len(matched) == 0 {
			return nil, fault.Failed("no_match", "nothing on the code map matches %q", term).Then("zl graph query %s", shell.Quote(path.Base(term)))
		}
		changed = append(changed, matched...)
	}
	if len(terms) == 0 {
		changed = git.Tree(git.After(change)).Paths()
	}
	slices.Sort(changed)
	return newImpact(graph, provider, slices.Compact(changed), change), nil
}

func newImpact(graph *codemap.Graph, provider string, changed []string, change []git.Change) *Impact {
	impact := &Impact{graph.Impact(changed), provider, []string{}, graph.Gaps}
	for _, name := range changed {
		if provider == Builtin && codemap.LeftOut(name) != "" {
			impact.Unmapped = append(impact.Unmapped, name)
		}
	}
	for _, c := range change {
		if c.New == "" { // a deleted test cannot be run
			impact.Tests = slices.DeleteFunc(impact.Tests, func(name string) bool { return name == c.Path })
			impact.Reached = slices.DeleteFunc(impact.Reached, func(r codemap.Reached) bool { return r.File == c.Path && r.Test })
		}
	}
	return impact
}

// currentChange is the active workflow's or, without one, what has not been committed.
func (p *Project) currentChange(ctx context.Context, worktree git.Worktree) ([]git.Change, error) {
	w, err := p.Active()
	if err != nil {
		return nil, err
	}
	if w == nil {
		committed, err := p.treeAt(ctx, p.Repo.Head)
		return slices.DeleteFunc(git.Diff(committed, worktree.Files), func(c git.Change) bool { return layout.Artefact(c.Path) }), err
	}
	v, err := p.viewOf(ctx, &w.State, worktree)
	if err != nil {
		return nil, err
	}
	return v.work(), nil
}

// mappable is the part of a change that other files could depend on, with a digest of it and of what it was made on.
func mappable(v *view) (change []git.Change, digest string) {
	change = slices.DeleteFunc(v.work(), func(c git.Change) bool { return layout.Prose(v.baseline.Settings.Policy, c.Path) })
	if len(change) == 0 {
		return nil, ""
	}
	return change, text.Digest(v.seen.Base.Commit, changeDigest(change))
}

// mapped returns the event that puts the change's impact on record, unless it is there already. It starts no outside provider.
func (p *Project) mapped(ctx context.Context, j *Judgement) ([]workflow.Event, error) {
	change, digest := mappable(j.view)
	if known := j.Workflow.Impact; digest == "" || known != nil && known.Change == digest {
		return nil, nil
	}
	graph, _, err := p.builtinMap(ctx, j.view.worktree.Files, change, false)
	provider := Builtin
	if p.MapProvider() == Graphify && p.graphFreshness(j.view.worktree.Files).OK() {
		if imported, _, err := p.ReadGraph(p.GraphFile(GraphData)); err == nil {
			graph, provider = imported, Graphify
		}
	}
	if graph == nil { // the gate will say that the impact is missing; the checks' results stand
		p.Notify("the code map could not be updated: " + err.Error())
		return nil, ctx.Err()
	}
	impact := newImpact(graph, provider, git.Tree(git.After(change)).Paths(), change)
	const recorded = 100 // keeps the ledger small; zl graph impact lists them all
	event := &workflow.Mapped{Change: digest, Provider: provider, Files: len(impact.Reached), Tests: len(impact.Tests), Unmapped: impact.Unmapped[:min(len(impact.Unmapped), recorded)]}
	for _, r := range impact.Reached[:min(len(impact.Reached), recorded)] {
		event.Nearest = append(event.Nearest, workflow.Dependent(r))
	}
	return []workflow.Event{event}, nil
}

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
func (i *Impact) Report() ImpactReport {
	report, paths := ImpactReport{i.Provider, i.Changed, []string{}, i.Tests, []Route{}, i.Unmapped}, i.Paths()
	for _, r := range i.Reached {
		report.Files, report.Reached = append(report.Files, r.File), append(report.Reached, Route{r.File, paths[r.File]})
	}
	return report
}
