package graph

import "slices"

// direction says which way a network's steps lead.
type direction int

const (
	toDependencies direction = iota
	toDependents
)

// network is a graph in which a file and its symbols are one vertex. Vertices without a file only pass dependencies on.
// A vertex is the index of its first node.
type network struct {
	nodes  []Node
	vertex map[string]int32 // by Node.name
	next   [][]int32
	isTest []bool
}

func (g *Graph) network(steps direction) *network {
	n := &network{
		nodes:  g.Nodes,
		vertex: make(map[string]int32, len(g.Nodes)),
		next:   make([][]int32, len(g.Nodes)),
		isTest: make([]bool, len(g.Nodes)),
	}
	vertexOf := make([]int32, len(g.Nodes))
	for i := range g.Nodes {
		node := &g.Nodes[i]
		vertex, found := n.vertex[node.File]
		if !found {
			vertex = int32(i)
			n.vertex[node.name()] = vertex
			n.isTest[vertex] = node.HasTests || hasTestName(node.File) || inTestFolder(node.File)
		}
		vertexOf[i] = vertex
	}
	for _, edge := range g.Edges {
		from := vertexOf[edge.From]
		to := vertexOf[edge.To]
		if steps == toDependents {
			from, to = to, from
		}
		if from != to {
			n.next[from] = append(n.next[from], to)
		}
	}
	return n
}

// onlyTests reports whether a file is a test and no more. A Rust file with tests in it is also code.
func (n *network) onlyTests(file int32) bool { return n.isTest[file] && !n.nodes[file].HasTests }

// neighbours calls found for each unseen file that is one step from a vertex, and marks it seen.
func (n *network) neighbours(from int32, seen []bool, found func(file int32)) {
	for _, to := range n.next[from] {
		if seen[to] {
			continue
		}
		seen[to] = true
		if n.nodes[to].File == "" {
			n.neighbours(to, seen, found)
		} else {
			found(to)
		}
	}
}

// spread visits every file that can be reached from the seeds, nearest first.
func (n *network) spread(seeds []int32, visit func(file, via int32)) {
	seen := make([]bool, len(n.nodes))
	for _, seed := range seeds {
		seen[seed] = true
	}
	queue := slices.Clone(seeds)
	for i := 0; i < len(queue); i++ {
		via := queue[i]
		n.neighbours(via, seen, func(file int32) {
			queue = append(queue, file)
			visit(file, via)
		})
	}
}
