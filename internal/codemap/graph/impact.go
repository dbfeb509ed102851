package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/layout"
)

// Reached is a file that depends on a changed one.
type Reached struct {
	File string `json:"file"`
	// Via is the file that it depends on, one step nearer to the change.
	Via   string `json:"via"`
	Depth int    `json:"depth"`
	Test  bool   `json:"test,omitempty"`
}

// Impact is what a change touches.
type Impact struct {
	Changed []string
	// Reached lists the nearest files first.
	Reached []Reached
	// Tests are the test files among the changed and the reached.
	Tests []string
}

// Paths returns for each reached file the files from the change to it.
func (i Impact) Paths() map[string][]string {
	paths := make(map[string][]string, len(i.Reached))
	for _, r := range i.Reached {
		before, found := paths[r.Via]
		if !found {
			before = []string{r.Via}
		}
		paths[r.File] = append(slices.Clip(before), r.File)
	}
	return paths
}

// network is a graph in which a file and its symbols are one vertex. Vertices without a file only pass dependencies on.
type network struct {
	*Graph
	vertex map[string]int32
	next   [][]int32
	tests  []bool
}

func (g *Graph) network(towardDependents bool) network {
	n := network{g, make(map[string]int32, len(g.Nodes)), make([][]int32, len(g.Nodes)), make([]bool, len(g.Nodes))}
	of := make([]int32, len(g.Nodes))
	for i, node := range g.Nodes {
		first, found := n.vertex[node.File]
		if !found {
			first = int32(i)
			n.vertex[cmp.Or(node.File, node.ID)] = first
			n.tests[i] = node.HasTests || layout.Runnable(node.File) && !isData(node.File) || isTestFile(node.File)
		}
		of[i] = first
	}
	for _, edge := range g.Edges {
		from, to := of[edge.From], of[edge.To]
		if towardDependents {
			from, to = to, from
		}
		if from != to {
			n.next[from] = append(n.next[from], to)
		}
	}
	return n
}

// isTestFile knows the folders whose every file a runner takes for a test.
func isTestFile(name string) bool {
	return within(name, "__tests__") && layout.Language(name) != "" ||
		strings.HasSuffix(name, ".rs") && path.Base(path.Dir(name)) == "tests" ||
		within(name, "test") && layout.Language(name) == "JavaScript" && path.Base(path.Dir(name)) == "test"
}

// neighbours calls found for each unseen file that is one step from a vertex.
func (n network) neighbours(from int32, seen []bool, found func(int32)) {
	for _, to := range n.next[from] {
		if seen[to] {
			continue
		}
		if seen[to] = true; n.Nodes[to].File == "" {
			n.neighbours(to, seen, found)
		} else {
			found(to)
		}
	}
}

// spread visits every file that can be reached from the seeds, nearest first.
func (n network) spread(seeds []int32, visit func(file, via int32)) {
	seen := make([]bool, len(n.Nodes))
	for _, seed := range seeds {
		seen[seed] = true
	}
	for queue := slices.Clone(seeds); len(queue) > 0; queue = queue[1:] {
		via := queue[0]
		n.neighbours(via, seen, func(file int32) {
			queue = append(queue, file)
			visit(file, via)
		})
	}
}

// Impact follows the dependents of the changed files to the end.
func (g *Graph) Impact(changed []string) Impact {
	n, impact := g.network(true), Impact{Changed: append([]string{}, changed...), Reached: []Reached{}, Tests: []string{}}
	var seeds []int32
	for _, name := range changed {
		if seed, mapped := n.vertex[name]; mapped {
			if seeds = append(seeds, seed); n.tests[seed] {
				impact.Tests = append(impact.Tests, name)
			}
		} else if layout.Runnable(name) && !isData(name) {
			impact.Tests = append(impact.Tests, name)
		}
	}
	depths := make([]int, len(g.Nodes))
	n.spread(seeds, func(file, via int32) {
		depths[file] = depths[via] + 1
		name := g.Nodes[file].File
		impact.Reached = append(impact.Reached, Reached{name, cmp.Or(g.Nodes[via].File, g.Nodes[via].ID), depths[file], n.tests[file]})
		if n.tests[file] {
			impact.Tests = append(impact.Tests, name)
		}
	})
	slices.SortFunc(impact.Reached, func(a, b Reached) int { return cmp.Or(a.Depth-b.Depth, strings.Compare(a.File, b.File)) })
	slices.Sort(impact.Tests)
	return impact
}

// Match returns the files that a term stands for: a file, a folder, a symbol or an outside package by name, or else part of a path.
func (g *Graph) Match(term string) []string {
	lower := strings.ToLower(term)
	for _, fits := range []func(Node) bool{
		func(n Node) bool { return n.File == term },
		func(n Node) bool { return strings.HasPrefix(n.File, term+"/") || term == "." && n.File != "" },
		func(n Node) bool {
			label := strings.TrimSuffix(n.Label, "()")
			return n.Kind != packageKind && (label == term || n.Kind != fileKind && strings.HasSuffix(label, "."+term))
		},
		func(n Node) bool {
			if path.Ext(term) != "" { // b.ts is not db.ts
				return strings.HasSuffix(strings.ToLower("/"+n.File), "/"+lower)
			}
			return n.File != "" && (strings.Contains(strings.ToLower(n.File), lower) || strings.Contains(strings.ToLower(n.Label), lower))
		},
	} {
		var files []string
		for _, node := range g.Nodes {
			if fits(node) {
				files = append(files, cmp.Or(node.File, node.ID))
			}
		}
		if slices.Sort(files); len(files) > 0 {
			return slices.Compact(files)
		}
	}
	return nil
}

// Named returns the source files that have, or declare a symbol with, the name of one of the words.
func (g *Graph) Named(words []string, most int) (files []string) {
	const shortest = 4
	for _, node := range g.Nodes {
		name := node.Label[strings.LastIndexByte(node.Label, '.')+1:]
		if node.Kind == fileKind {
			name = strings.TrimSuffix(node.Label, path.Ext(node.Label))
		}
		if len(name) >= shortest && len(files) < most && layout.Language(node.File) != "" && !slices.Contains(files, node.File) &&
			slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, name) || strings.EqualFold(word, name+"s") }) {
			files = append(files, node.File)
		}
	}
	return files
}

// Risk is how much can go wrong when a file changes.
type Risk struct {
	File       string `json:"file"`
	Score      int    `json:"score"`
	Dependents int    `json:"dependents"`
	Commits    int    `json:"commits"`
	Tested     bool   `json:"tested"`
	// Entry says that the file depends on others and none on it.
	Entry bool `json:"entry"`
}

// Risks ranks the source files: (1 + direct dependents) × (1 + recent commits), doubled where no test reaches the file.
func (g *Graph) Risks(commits map[string]int) []Risk {
	up, down := g.network(true), g.network(false)
	var tests []int32
	for i, isTest := range down.tests {
		if isTest {
			tests = append(tests, int32(i))
		}
	}
	tested := slices.Clone(down.tests)
	down.spread(tests, func(file, _ int32) { tested[file] = true })
	risks, seen := []Risk{}, make([]bool, len(g.Nodes))
	for _, name := range g.Files() {
		file := up.vertex[name]
		if layout.Language(name) == "" || isData(name) || up.tests[file] && !g.Nodes[file].HasTests {
			continue
		}
		risk := Risk{File: name, Commits: commits[name], Tested: tested[file]}
		clear(seen)
		seen[file] = true
		up.neighbours(file, seen, func(dependent int32) {
			if !up.tests[dependent] || g.Nodes[dependent].HasTests {
				risk.Dependents++
			}
		})
		risk.Entry = risk.Dependents == 0 && len(down.next[file]) > 0
		if risk.Score = (1 + risk.Dependents) * (1 + risk.Commits); !risk.Tested {
			risk.Score *= 2
		}
		risks = append(risks, risk)
	}
	slices.SortStableFunc(risks, func(a, b Risk) int { return b.Score - a.Score })
	return risks
}
