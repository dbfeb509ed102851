package graph

import (
	"cmp"
	"slices"

	"github.com/zl/zl/internal/layout"
)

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
	dependents := g.network(toDependents)
	dependencies := g.network(toDependencies)
	tested := reachedByTests(dependencies)

	risks := []Risk{}
	seen := make([]bool, len(g.Nodes))
	for _, name := range g.Files() {
		file := dependents.vertex[name]
		if layout.Language(name) == "" || isData(name) || dependents.onlyTests(file) {
			continue
		}
		risk := Risk{File: name, Commits: commits[name], Tested: tested[file]}
		clear(seen)
		seen[file] = true
		dependents.neighbours(file, seen, func(dependent int32) {
			if !dependents.onlyTests(dependent) {
				risk.Dependents++
			}
		})
		risk.Entry = risk.Dependents == 0 && len(dependencies.next[file]) > 0
		risk.Score = (1 + risk.Dependents) * (1 + risk.Commits)
		if !risk.Tested {
			risk.Score *= 2
		}
		risks = append(risks, risk)
	}
	slices.SortStableFunc(risks, func(a, b Risk) int { return cmp.Compare(b.Score, a.Score) })
	return risks
}

// reachedByTests marks the tests, and every file that one of them depends on.
func reachedByTests(dependencies *network) []bool {
	var tests []int32
	for vertex, isTest := range dependencies.isTest {
		if isTest {
			tests = append(tests, int32(vertex))
		}
	}
	reached := slices.Clone(dependencies.isTest)
	dependencies.spread(tests, func(file, _ int32) { reached[file] = true })
	return reached
}
