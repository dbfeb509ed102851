package cockpit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

const (
	boxWidth, boxHeight = 200, 26
	columnStep, rowStep = 250, 34
	mostBoxes           = 120
)

// sketch is a picture of files in columns, each a step further from the change.
type sketch struct {
	Caption       string
	Width, Height int
	Boxes         []box
	Arrows        []arrow
}

type box struct {
	File, Label, Role string
	// Via is the index of the box that this one depends on, or -1.
	Via  int
	X, Y int
}

type arrow struct {
	To   int
	Path string
}

// newSketch draws the impact on record for the newest workflow that has one or, failing that, that of the riskiest file on the stored map.
func newSketch(ctx context.Context, p *govern.Project, workflows []*govern.Judgement) *sketch {
	for _, j := range workflows {
		if impact := j.Workflow.Impact; impact != nil {
			var changed []string
			for _, c := range j.Facts.Change {
				changed = append(changed, c.Path)
			}
			return layOut(cmp.Or(j.Workflow.Request, j.Workflow.ID)+": "+workflow.Describe(impact)+".", changed, impact.Nearest)
		}
	}
	graph, _ := p.StoredMap(ctx, false) // zl graph status says what is wrong with it
	if graph == nil {
		return nil
	}
	risks := graph.Risks(nil)
	if len(risks) == 0 {
		return nil
	}
	var reached []workflow.Dependent
	for _, r := range graph.Impact([]string{risks[0].File}).Reached {
		reached = append(reached, workflow.Dependent(r))
	}
	return layOut("No change is on record. This is what depends on the file with the highest risk.", []string{risks[0].File}, reached)
}

func layOut(caption string, changed []string, reached []workflow.Dependent) *sketch {
	s, index, rows := &sketch{Caption: caption}, map[string]int{}, map[int]int{}
	add := func(name, role string, column, via int) {
		b := box{File: name, Label: name, Role: role, Via: via, X: 2 + column*columnStep, Y: 2 + rows[column]*rowStep}
		if letters := []rune(name); len(letters) > 24 {
			b.Label = "…" + string(letters[len(letters)-23:])
		}
		if via >= 0 {
			x, y, toY := s.Boxes[via].X+boxWidth, s.Boxes[via].Y+boxHeight/2, b.Y+boxHeight/2
			s.Arrows = append(s.Arrows, arrow{len(s.Boxes), fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x, y, b.X, y, x, toY, b.X, toY)})
		}
		index[name], rows[column] = len(s.Boxes), rows[column]+1
		s.Boxes, s.Width, s.Height = append(s.Boxes, b), max(s.Width, b.X+boxWidth+2), max(s.Height, b.Y+boxHeight+2)
	}
	for _, name := range changed {
		if len(s.Boxes) < mostBoxes/4 || slices.ContainsFunc(reached, func(r workflow.Dependent) bool { return r.Via == name }) {
			add(name, "changed", 0, -1)
		}
	}
	for _, r := range reached {
		if via, shown := index[r.Via]; shown && len(s.Boxes) < mostBoxes {
			add(r.File, map[bool]string{true: "test", false: "reached"}[r.Test], r.Depth, via)
		}
	}
	return s
}
