package codemap

import (
	"context"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// maxRecorded keeps the ledger small; zl graph impact lists every file.
const maxRecorded = 100

// Mapped returns the event that puts a change's impact on record under its digest. It starts no outside provider.
//
// If the map cannot be updated, it tells the user and returns nil without an error:
// the gate will say that the impact is missing, and the checks' results stand.
func Mapped(ctx context.Context, p *project.Project, files git.Tree, change []git.Change, digest string) (*workflow.Mapped, error) {
	// The built-in map is updated even where Graphify answers, because LikelyImpact relies on its cache.
	g, _, err := updateBuiltin(ctx, p, scope{files: files, change: change})
	if imported := freshImportedMap(p, files); imported != nil {
		return mappedEvent(affectedBy(imported, Graphify, pathsOf(change), change), digest), nil
	}
	if err != nil {
		p.Notify("the code map could not be updated: " + err.Error())
		return nil, ctx.Err()
	}
	return mappedEvent(affectedBy(g, Builtin, pathsOf(change), change), digest), nil
}

// freshImportedMap returns Graphify's map if Graphify is the provider and its map is readable and matches the files.
func freshImportedMap(p *project.Project, files git.Tree) *graph.Graph {
	if MapProvider(p) != Graphify || !freshnessOf(p, files).OK() {
		return nil
	}
	g, err := ReadGraph(p, GraphFile(p, GraphData))
	if err != nil {
		return nil // the built-in map answers, and the event names it
	}
	return g
}

func mappedEvent(affected *Affected, digest string) *workflow.Mapped {
	event := &workflow.Mapped{
		Change:    digest,
		Provider:  affected.Provider,
		Files:     len(affected.Reached),
		Tests:     len(affected.Tests),
		TestFiles: affected.Tests,
		Unmapped:  atMost(maxRecorded, affected.Unmapped),
	}
	for _, r := range atMost(maxRecorded, affected.Reached) {
		event.Nearest = append(event.Nearest, workflow.Dependent(r))
	}
	return event
}
