// Package graph knows which files depend on which: it builds that map from the source or takes Graphify's, and answers
// questions about either.
package graph

import (
	"cmp"
	"slices"
	"strings"
)

// Node is a file, a symbol in one, or something without a file, such as a package.
type Node struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Kind  string `json:"kind"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	// HasTests marks a file that holds tests although its name does not say so.
	HasTests bool `json:"-"`
}

// The kinds of nodes that are no symbols.
const (
	fileKind     = "file"
	packageKind  = "package"
	externalKind = "external"
)

// Edge says that one node depends on another. Both are indexes into Graph.Nodes.
type Edge struct {
	From, To int32
	Relation string
}

// Graph is a code map.
type Graph struct {
	Nodes      []Node
	Edges      []Edge
	Hyperedges []string
	Gaps
}

// Gaps is what a built-in map does not show.
type Gaps struct {
	Unresolved []Unresolved `json:"unresolved"`
	// LeftOut counts the source files that were not read, by language and reason.
	LeftOut map[string]int `json:"left_out"`
}

// Unresolved is an import that should lead to a file of the project, and does not.
type Unresolved struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Import string `json:"import"`
}

// Files lists the files on the map.
func (g *Graph) Files() []string {
	var files []string
	for _, node := range g.Nodes {
		if node.File != "" && (len(files) == 0 || files[len(files)-1] != node.File) {
			files = append(files, node.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Query returns the nodes that hold most of the words: first by exact name, then by part of the name, then by path.
func (g *Graph) Query(query string, limit int) []Node {
	type hit struct{ node, score int }
	var hits []hit
	words := strings.Fields(strings.ToLower(query))
	for i, node := range g.Nodes {
		label, file, score := strings.ToLower(strings.TrimSuffix(node.Label, "()")), strings.ToLower(node.File), 0
		for _, word := range words {
			switch {
			case label == word || strings.HasSuffix(label, "."+word) && node.Kind != fileKind:
				score += 7
			case strings.Contains(label, word):
				score += 5
			case strings.Contains(file, word):
				score += 4
			}
		}
		if score > 0 {
			hits = append(hits, hit{i, score})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	found := []Node{}
	for _, h := range hits[:min(len(hits), limit)] {
		found = append(found, g.Nodes[h.node])
	}
	return found
}

// Difference lists what one map has and another lacks.
type Difference struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
}

// Diff compares two maps by the ids of their nodes, so code that only moved within its file is no difference.
func Diff(before, after *Graph) (nodes, edges, hyperedges Difference) {
	ids := func(g *Graph) (nodes, edges []string) {
		for _, node := range g.Nodes {
			nodes = append(nodes, node.ID)
		}
		for _, edge := range g.Edges {
			edges = append(edges, nodes[edge.From]+" "+edge.Relation+" "+nodes[edge.To])
		}
		return nodes, edges
	}
	oldNodes, oldEdges := ids(before)
	newNodes, newEdges := ids(after)
	return differ(oldNodes, newNodes), differ(oldEdges, newEdges), differ(before.Hyperedges, after.Hyperedges)
}

func differ(before, after []string) Difference {
	before, after = slices.Compact(slices.Sorted(slices.Values(before))), slices.Compact(slices.Sorted(slices.Values(after)))
	only := func(these, notIn []string) []string {
		return slices.DeleteFunc(append([]string{}, these...), func(id string) bool {
			_, found := slices.BinarySearch(notIn, id)
			return found
		})
	}
	return Difference{only(after, before), only(before, after)}
}
