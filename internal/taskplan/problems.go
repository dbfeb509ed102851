package taskplan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/text"
)

// maxClashes keeps the list short, since every pair of tasks can clash.
const maxClashes = 20

// Problems says what is wrong with a plan. refusal says why a path may not change, or returns "".
func (p Plan) Problems(refusal func(path string) string) []string {
	var problems []string
	positions := p.positions()
	for i, task := range p {
		if positions[task.ID] != i {
			problems = append(problems, "two tasks have the id "+task.ID)
		}
		for _, need := range task.Needs {
			if _, known := positions[need]; !known {
				problems = append(problems, p.unknownNeed(task, need))
			}
		}
		problems = append(problems, task.fileProblems(refusal)...)
	}
	if cycle := p.cycle(); cycle != nil {
		return append(problems, "the needs form a cycle: "+strings.Join(cycle, " -> "))
	}
	return append(problems, p.clashes()...)
}

func (p Plan) unknownNeed(task Task, need string) string {
	problem := fmt.Sprintf("task %s needs the unknown task %s", task.ID, need)
	if nearest := text.Nearest(need, p.IDs()); nearest != "" && nearest != task.ID {
		problem += "; did you mean " + nearest + "?"
	}
	return problem
}

func (t Task) fileProblems(refusal func(path string) string) []string {
	var problems []string
	for _, file := range t.Files {
		if !glob.Valid(file) {
			problems = append(problems, fmt.Sprintf("task %s: %s is not a valid pattern inside the project", t.ID, file))
			continue
		}
		if why := refusal(glob.Clean(file)); why != "" {
			problems = append(problems, fmt.Sprintf("task %s: %s is outside the allowed paths: %s", t.ID, file, why))
		}
	}
	return problems
}

// cycle returns a cycle of needs, with its first id repeated at the end, or nil.
// Each task that is in no wave needs another such task, so a walk among them must come round.
func (p Plan) cycle() []string {
	stuck := p.positions()
	for _, id := range p.order() {
		delete(stuck, id)
	}
	isStuck := func(id string) bool {
		_, found := stuck[id]
		return found
	}

	var walk []string
	candidates := p.IDs()
	for {
		next := slices.IndexFunc(candidates, isStuck)
		if next < 0 {
			return nil
		}
		id := candidates[next]
		if start := slices.Index(walk, id); start >= 0 {
			return append(walk[start:], id)
		}
		walk = append(walk, id)
		candidates = p[stuck[id]].Needs
	}
}

// clashes finds tasks that share files although neither waits for the other.
func (p Plan) clashes() []string {
	var problems []string
	positions := p.positions()
	order := p.order()
	waitsFor := p.transitiveNeeds(order)
	for n, id := range order {
		task := positions[id]
		for _, otherID := range order[:n] {
			other := positions[otherID]
			if waitsFor[task][other] {
				continue
			}
			shared := glob.Shared(p[task].Files, p[other].Files)
			if shared == "" {
				continue
			}
			const problem = "tasks %s and %s could run together, yet share %s; let one need the other"
			problems = append(problems, fmt.Sprintf(problem, otherID, id, shared))
			if len(problems) == maxClashes {
				return problems
			}
		}
	}
	return problems
}

// transitiveNeeds says, by position, whether one task waits for another, directly or through others.
func (p Plan) transitiveNeeds(order []string) [][]bool {
	positions := p.positions()
	waitsFor := make([][]bool, len(p))
	for _, id := range order {
		task := positions[id]
		waitsFor[task] = make([]bool, len(p))
		for _, need := range p[task].Needs {
			needed, known := positions[need]
			if !known {
				continue
			}
			waitsFor[task][needed] = true
			for other, waits := range waitsFor[needed] {
				if waits {
					waitsFor[task][other] = true
				}
			}
		}
	}
	return waitsFor
}
