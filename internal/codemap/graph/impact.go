package graph

import (
	"cmp"
	"slices"
	"strings"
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

// Impact follows the dependents of the changed files to the end.
func (g *Graph) Impact(changed []string) Impact {
	impact := Impact{Changed: append([]string{}, changed...), Reached: []Reached{}, Tests: []string{}}
	dependents := g.network(toDependents)

	var seeds []int32
	for _, name := range changed {
		isTest := hasTestName(name)
		if seed, mapped := dependents.vertex[name]; mapped {
			seeds = append(seeds, seed)
			isTest = dependents.isTest[seed]
		}
		if isTest {
			impact.Tests = append(impact.Tests, name)
		}
	}

	depths := make([]int, len(g.Nodes))
	dependents.spread(seeds, func(file, via int32) {
		depths[file] = depths[via] + 1
		reached := Reached{File: g.Nodes[file].File, Via: g.Nodes[via].name(), Depth: depths[file], Test: dependents.isTest[file]}
		impact.Reached = append(impact.Reached, reached)
		if reached.Test {
			impact.Tests = append(impact.Tests, reached.File)
		}
	})

	slices.SortFunc(impact.Reached, func(a, b Reached) int {
		return cmp.Or(cmp.Compare(a.Depth, b.Depth), strings.Compare(a.File, b.File))
	})
	slices.Sort(impact.Tests)
	return impact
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
