// Package graph is the code map itself: which files depend on which. It builds that map from source or reads it from
// Graphify's JSON, and answers questions about either. It knows no project; package codemap does.
package graph

import (
	"cmp"
	"slices"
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

// name is what an impact calls a node: its file or, if it has none, its id.
func (n *Node) name() string { return cmp.Or(n.File, n.ID) }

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
	previous := "" // a file's symbols mostly follow it, so this spares most of the sorting
	for _, node := range g.Nodes {
		if node.File != "" && node.File != previous {
			files = append(files, node.File)
			previous = node.File
		}
	}
	return sortedSet(files)
}

// sortedSet sorts names in place and drops repeats.
func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// draft is a graph that is being put together.
type draft struct {
	Graph
	byID map[string]int32
}

// node adds a node unless there is one with its id, and returns its index.
func (d *draft) node(n Node) int32 {
	if i, found := d.byID[n.ID]; found {
		return i
	}
	i := int32(len(d.Nodes))
	d.Nodes = append(d.Nodes, n)
	d.byID[n.ID] = i
	return i
}

func (d *draft) edge(from, to int32, relation string) {
	d.Edges = append(d.Edges, Edge{From: from, To: to, Relation: relation})
}
