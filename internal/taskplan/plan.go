// Package taskplan reads the tasks in a plan's front matter, and knows the order in which they can be done.
package taskplan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/glob"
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

// Parse reads a plan. One in prose has no tasks. The front matter may stand below a title, as it does in a note.
func Parse(name string, data []byte) (Plan, error) {
	content := strings.ReplaceAll(text.Decode(data), "\r", "\n")
	if title := regexp.MustCompile(`\A\s*#.*\n`).FindString(content); title != "" {
		content = strings.Repeat("\n", strings.Count(title, "\n")) + content[len(title):]
	}
	file, _, err := datafile.FrontMatter(name, []byte(content))
	if err != nil || !file.Has("tasks") {
		if !regexp.MustCompile(`(?im)^[\s\pZ]*tasks?[\s\pZ]*:[\s\pZ]*(#.*[\s\pZ]*)*[-\[][\s\pZ{]*(id|title)[\s\pZ]*:`).MatchString(content) {
			return nil, nil
		} else if err == nil {
			err = file.Invalid(nil, "the list of tasks must be in the front matter, under the key tasks, and indented with plain spaces")
		}
		return nil, err
	}
	var written struct{ Tasks Plan }
	if err := file.Decode("plan", &written); err != nil {
		return nil, err
	}
	for i, t := range written.Tasks {
		written.Tasks[i] = Task{text.Line(t.ID), text.Line(t.Title), append([]string{}, t.Needs...), append([]string{}, t.Files...), strings.TrimSpace(t.Check)}
	}
	return written.Tasks, nil
}

// IDs lists the tasks' ids.
func (p Plan) IDs() []string {
	ids := make([]string, len(p))
	for i, task := range p {
		ids[i] = task.ID
	}
	return ids
}

func (p Plan) index() map[string]int {
	index := make(map[string]int, len(p))
	for i, task := range slices.Backward(p) {
		index[task.ID] = i
	}
	return index
}

// Problems says what is wrong with a plan. refusal says why a path may not change, or returns "".
func (p Plan) Problems(refusal func(path string) string) (problems []string) {
	index := p.index()
	for i, task := range p {
		if index[task.ID] != i {
			problems = append(problems, "two tasks have the id "+task.ID)
		}
		for _, need := range task.Needs {
			if _, known := index[need]; !known {
				problem := fmt.Sprintf("task %s needs the unknown task %s", task.ID, need)
				if nearest := text.Nearest(need, p.IDs()); nearest != "" && nearest != task.ID {
					problem += "; did you mean " + nearest + "?"
				}
				problems = append(problems, problem)
			}
		}
		for _, file := range task.Files {
			if !glob.Valid(file) {
				problems = append(problems, fmt.Sprintf("task %s: %s is not a valid pattern inside the project", task.ID, file))
			} else if why := refusal(glob.Clean(file)); why != "" {
				problems = append(problems, fmt.Sprintf("task %s: %s is outside the allowed paths: %s", task.ID, file, why))
			}
		}
	}
	if cycle := p.cycle(); cycle != nil {
		return append(problems, "the needs form a cycle: "+strings.Join(cycle, " -> "))
	}
	return append(problems, p.clashes()...)
}

// Waves groups the tasks so that each needs only tasks of earlier waves. Tasks in or behind a cycle are in none.
func (p Plan) Waves() [][]string {
	waves, placed, index := [][]string{}, map[string]bool{}, p.index()
	for {
		var wave []string
		for i, task := range p {
			if !placed[task.ID] && index[task.ID] == i && !slices.ContainsFunc(task.Needs, func(need string) bool {
				_, known := index[need]
				return known && !placed[need]
			}) {
				wave = append(wave, task.ID)
			}
		}
		if wave == nil {
			return waves
		}
		for _, id := range wave {
			placed[id] = true
		}
		waves = append(waves, wave)
	}
}

// cycle follows needs among the tasks that are in no wave. Each of them has such a need, so the walk must come round.
func (p Plan) cycle() []string {
	stuck := p.index()
	for _, id := range slices.Concat(p.Waves()...) {
		delete(stuck, id)
	}
	firstStuck := func(ids []string) int {
		return slices.IndexFunc(ids, func(id string) bool { _, is := stuck[id]; return is })
	}
	var walk []string
	for ids := p.IDs(); firstStuck(ids) >= 0; {
		id := ids[firstStuck(ids)]
		if at := slices.Index(walk, id); at >= 0 {
			return append(walk[at:], id)
		}
		walk, ids = append(walk, id), p[stuck[id]].Needs
	}
	return nil
}

// clashes finds tasks that share files although neither waits for the other.
func (p Plan) clashes() (problems []string) {
	const most = 20
	index, order := p.index(), slices.Concat(p.Waves()...)
	after := make([][]bool, len(p))
	for n, id := range order {
		i := index[id]
		after[i] = make([]bool, len(p))
		for _, need := range p[i].Needs {
			if j, known := index[need]; known {
				for k, earlier := range after[j] {
					after[i][k] = after[i][k] || earlier
				}
				after[i][j] = true
			}
		}
		for _, other := range order[:n] {
			if j := index[other]; !after[i][j] && len(problems) < most {
				if shared := glob.Shared(p[i].Files, p[j].Files); shared != "" {
					problems = append(problems, fmt.Sprintf("tasks %s and %s could run together, yet share %s; let one need the other", other, id, shared))
				}
			}
		}
	}
	return problems
}

// Mermaid draws the plan. An arrow leads from a task to one that needs it.
func (p Plan) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart LR")
	index := p.index()
	for i, task := range p {
		fmt.Fprintf(&b, "\n  t%d[%s]", i, text.Mermaid(task.ID+" "+task.Title))
	}
	for i, task := range p {
		for _, need := range task.Needs {
			fmt.Fprintf(&b, "\n  t%d --> t%d", index[need], i)
		}
	}
	return b.String()
}
