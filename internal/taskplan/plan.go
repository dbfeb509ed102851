// Package taskplan reads the tasks in a plan's front matter, and knows the order in which they can be done.
package taskplan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// Task is one step of a plan.
type Task struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	Needs []string `json:"needs"`
	Files []string `json:"files"`
	// Check names one of the project's checks, or is a command.
	Check string `json:"check"`
}

// Plan is the tasks in the order in which they were written.
type Plan []Task

// IDs lists the tasks' ids.
func (p Plan) IDs() []string {
	ids := make([]string, len(p))
	for i, task := range p {
		ids[i] = task.ID
	}
	return ids
}

// positions maps each id to the first task that has it.
func (p Plan) positions() map[string]int {
	positions := make(map[string]int, len(p))
	for i, task := range slices.Backward(p) {
		positions[task.ID] = i
	}
	return positions
}

// Waves groups the tasks so that each needs only tasks of earlier waves. Tasks in or behind a cycle are in none.
// An unknown need holds no task back, and a repeated id counts once.
func (p Plan) Waves() [][]string {
	waves := [][]string{}
	unplaced := p.positions()
	isUnplaced := func(id string) bool {
		_, found := unplaced[id]
		return found
	}
	for {
		var wave []string
		for i, task := range p {
			isCandidate := isUnplaced(task.ID) && unplaced[task.ID] == i
			if isCandidate && !slices.ContainsFunc(task.Needs, isUnplaced) {
				wave = append(wave, task.ID)
			}
		}
		if wave == nil {
			return waves
		}
		for _, id := range wave {
			delete(unplaced, id)
		}
		waves = append(waves, wave)
	}
}

// order lists the ids of the tasks that are in a wave, each after all that it needs.
func (p Plan) order() []string { return slices.Concat(p.Waves()...) }

// Mermaid draws the plan. An arrow leads from a task to one that needs it.
func (p Plan) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart LR")
	for i, task := range p {
		fmt.Fprintf(&b, "\n  t%d[%s]", i, text.Mermaid(task.ID+" "+task.Title))
	}
	positions := p.positions()
	for i, task := range p {
		for _, need := range task.Needs {
			fmt.Fprintf(&b, "\n  t%d --> t%d", positions[need], i)
		}
	}
	return b.String()
}
