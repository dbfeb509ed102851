package memory

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/project"
)

// Filter narrows a listing.
type Filter struct {
	// Kind, if given, is the only kind that is listed.
	Kind string
	// All also lists those that are superseded or forgotten.
	All bool
}

func (f Filter) byStatus(set Set) Set {
	if f.All {
		return set
	}
	return set.Active()
}

func (f Filter) byKind(set Set) Set {
	return slices.DeleteFunc(set, func(m *Memory) bool { return f.Kind != "" && m.Kind != f.Kind })
}

// List returns memories, the newest first, each with the sources that have changed.
func List(ctx context.Context, p *project.Project, filter Filter) (Set, error) {
	all, err := Memories(p)
	if err != nil {
		return nil, err
	}
	listed := filter.byKind(filter.byStatus(all))
	if err := MarkOutdated(ctx, p, listed...); err != nil {
		return nil, err
	}
	return listed, nil
}

// Search is List for the memories that fit a query best.
func Search(ctx context.Context, p *project.Project, query string, limit int, filter Filter) (Set, error) {
	all, err := Memories(p)
	if err != nil {
		return nil, err
	}
	ranked, err := Recall(ctx, p, filter.byStatus(all), query)
	if err != nil {
		return nil, err
	}
	found := filter.byKind(ranked)
	found = found[:min(len(found), limit)]
	if err := MarkOutdated(ctx, p, found...); err != nil {
		return nil, err
	}
	return found, nil
}

// Edge is a link from one memory to another.
type Edge struct {
	From     string
	Relation string
	To       string
}

// Show returns one memory, with the links from it and to it.
func Show(ctx context.Context, p *project.Project, id string) (*Memory, []Edge, error) {
	all, err := Memories(p)
	if err != nil {
		return nil, nil, err
	}
	shown, err := FindMemory(all, id)
	if err != nil {
		return nil, nil, err
	}
	if err := MarkOutdated(ctx, p, shown); err != nil {
		return nil, nil, err
	}
	var edges []Edge
	for _, m := range all {
		for _, relation := range Relations() {
			for _, target := range m.Links[relation] {
				if m == shown || target == shown.ID {
					edges = append(edges, Edge{From: m.ID, Relation: relation, To: target})
				}
			}
		}
	}
	return shown, edges, nil
}
