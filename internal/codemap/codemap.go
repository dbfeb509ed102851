// Package codemap keeps a project's map of which files depend on which, and says what a change affects.
// It chooses between the built-in map and Graphify's, stores either, and judges whether it still matches the code.
// The map itself, and how it is made from source, is in package graph.
package codemap

import (
	"context"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
)

// The providers of a code map.
const (
	Builtin  = provider.Builtin
	Graphify = "graphify"
)

// churnCommits is how many recent commits count towards a file's risk.
const churnCommits = 200

// MapProvider is the one that the settings name or, failing that, Graphify where it has a command or made the last map.
func MapProvider(p *project.Project) string {
	if p.Settings.MapProvider != "" {
		return p.Settings.MapProvider
	}
	if configuredCommand(p) != "" || HasImportedMap(p) {
		return Graphify
	}
	return Builtin
}

// WithProvider returns the project as if its settings named a provider. Nothing is written.
func WithProvider(p *project.Project, name string) *project.Project {
	settings := p.Settings
	settings.MapProvider = name
	return p.WithSettings(settings, p.Rules)
}

// CodeMap returns the map with its symbols.
func CodeMap(ctx context.Context, p *project.Project) (*graph.Graph, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	g, _, err := currentMap(ctx, p, scope{files: worktree.Files, symbols: true})
	return g, err
}

// currentMap returns the map that answers a question, and its provider.
// The built-in one is updated first; Graphify's is taken as it is.
func currentMap(ctx context.Context, p *project.Project, of scope) (*graph.Graph, string, error) {
	if MapProvider(p) == Graphify {
		if HasImportedMap(p) {
			if !freshnessOf(p, of.files).OK() {
				p.Notify("Graphify's map may be behind the code; zl refresh run --graph updates it")
			}
			g, err := ReadGraph(p, GraphFile(p, GraphData))
			return g, Graphify, err
		}
		p.Notify("Graphify has made no map yet, so the built-in one answers; zl graph build --run makes it")
	}
	g, _, err := updateBuiltin(ctx, p, of)
	return g, Builtin, err
}

// StoredMap returns the map as it was last made, or nil. It updates nothing.
func StoredMap(ctx context.Context, p *project.Project, symbols bool) (*graph.Graph, error) {
	if MapProvider(p) != Graphify {
		return storedBuiltin(ctx, p, symbols)
	}
	if !HasImportedMap(p) {
		return nil, nil
	}
	return ReadGraph(p, GraphFile(p, GraphData))
}

// Risks returns the map, and its source files from the riskiest down.
func Risks(ctx context.Context, p *project.Project) (*graph.Graph, []graph.Risk, error) {
	g, err := CodeMap(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	return g, g.Risks(p.Repo.History().Churn(ctx, churnCommits)), nil
}
