package graph

import "slices"

// Difference lists what one map has and another lacks.
type Difference struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
}

// Diff compares two maps by the ids of their nodes, so code that only moved within its file is no difference.
func Diff(before, after *Graph) (nodes, edges, hyperedges Difference) {
	nodes = difference(before.nodeIDs(), after.nodeIDs())
	edges = difference(before.edgeIDs(), after.edgeIDs())
	hyperedges = difference(slices.Clone(before.Hyperedges), slices.Clone(after.Hyperedges))
	return nodes, edges, hyperedges
}

func (g *Graph) nodeIDs() []string {
	ids := make([]string, len(g.Nodes))
	for i, node := range g.Nodes {
		ids[i] = node.ID
	}
	return ids
}

func (g *Graph) edgeIDs() []string {
	ids := make([]string, len(g.Edges))
	for i, edge := range g.Edges {
		ids[i] = g.Nodes[edge.From].ID + " " + edge.Relation + " " + g.Nodes[edge.To].ID
	}
	return ids
}

// difference sorts both lists in place.
func difference(before, after []string) Difference {
	before = sortedSet(before)
	after = sortedSet(after)
	return Difference{Added: without(after, before), Removed: without(before, after)}
}

func without(ids, sorted []string) []string {
	rest := []string{}
	for _, id := range ids {
		if _, found := slices.BinarySearch(sorted, id); !found {
			rest = append(rest, id)
		}
	}
	return rest
}
