package cockpit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// The sketch's measures, in pixels.
const (
	boxWidth   = 200
	boxHeight  = 26
	columnStep = 250
	rowStep    = 34
	margin     = 2
)

const (
	mostBoxes    = 120
	longestLabel = 24
	noBox        = -1
)

// sketch is a picture of files in columns, each a step further from the change.
type sketch struct {
	Caption string
	Width   int
	Height  int
	Boxes   []box
	Arrows  []arrow
	// Hidden counts the files that have no box.
	Hidden int
	// Tests lists the test files to run. UnlistedTests counts those that an older record does not name.
	Tests         []string
	UnlistedTests int

	boxByFile    map[string]int
	rowsByColumn map[int]int
}

type box struct {
	File  string
	Label string
	Role  string
	// Via is the index of the box that this one depends on, or noBox.
	Via int
	X   int
	Y   int
}

type arrow struct {
	To   int
	Path string
}

// newSketch draws the impact on record for the newest workflow that has one.
// Failing that, it draws that of the riskiest file on the stored map. It is nil if there is nothing to draw.
func newSketch(ctx context.Context, p *project.Project, workflows []*judge.Judgement) *sketch {
	for _, j := range workflows {
		if j.Workflow.Impact != nil {
			return sketchOfWorkflow(j)
		}
	}
	stored, _ := codemap.StoredMap(ctx, p, false) // zl graph status says what is wrong with it
	if stored == nil {
		return nil
	}
	risks := stored.Risks(nil)
	if len(risks) == 0 {
		return nil
	}
	riskiest := []string{risks[0].File}
	impact := stored.Impact(riskiest)
	var reached []workflow.Dependent
	for _, dependent := range impact.Reached {
		reached = append(reached, workflow.Dependent(dependent))
	}
	s := layOut("No change is on record. This is what depends on the file with the highest risk.", riskiest, reached)
	s.Tests = impact.Tests
	return s
}

func sketchOfWorkflow(j *judge.Judgement) *sketch {
	var changed []string
	for _, c := range j.Facts.Change {
		changed = append(changed, c.Path)
	}
	w := j.Workflow
	caption := cmp.Or(w.Request, w.ID) + ": " + workflow.Describe(w.Impact) + "."
	s := layOut(caption, changed, w.Impact.Nearest)
	s.Hidden += w.Impact.Files - len(w.Impact.Nearest)
	s.Tests = w.Impact.TestFiles
	s.UnlistedTests = w.Impact.Tests - len(s.Tests)
	return s
}

func layOut(caption string, changed []string, reached []workflow.Dependent) *sketch {
	s := &sketch{Caption: caption, boxByFile: map[string]int{}, rowsByColumn: map[int]int{}}
	for _, name := range changed {
		hasDependent := slices.ContainsFunc(reached, func(d workflow.Dependent) bool { return d.Via == name })
		if hasDependent || len(s.Boxes) < mostBoxes/4 {
			s.addBox(name, "changed", 0, noBox)
		}
	}
	for _, dependent := range reached {
		via, viaIsShown := s.boxByFile[dependent.Via]
		if !viaIsShown || len(s.Boxes) >= mostBoxes {
			continue
		}
		role := "reached"
		if dependent.Test {
			role = "test"
		}
		s.addBox(dependent.File, role, dependent.Depth, via)
	}
	s.Hidden = len(changed) + len(reached) - len(s.Boxes)
	return s
}

func (s *sketch) addBox(name, role string, column, via int) {
	added := box{
		File:  name,
		Label: shortLabel(name),
		Role:  role,
		Via:   via,
		X:     margin + column*columnStep,
		Y:     margin + s.rowsByColumn[column]*rowStep,
	}
	if via != noBox {
		s.Arrows = append(s.Arrows, arrow{To: len(s.Boxes), Path: curve(s.Boxes[via], added)})
	}
	s.boxByFile[name] = len(s.Boxes)
	s.rowsByColumn[column]++
	s.Boxes = append(s.Boxes, added)
	s.Width = max(s.Width, added.X+boxWidth+margin)
	s.Height = max(s.Height, added.Y+boxHeight+margin)
}

// shortLabel keeps the end of a path, which says most.
func shortLabel(name string) string {
	letters := []rune(name)
	if len(letters) <= longestLabel {
		return name
	}
	return "…" + string(letters[len(letters)-(longestLabel-1):])
}

// curve is an SVG path from the right side of one box to the left side of another.
func curve(from, to box) string {
	fromX := from.X + boxWidth
	fromY := from.Y + boxHeight/2
	toY := to.Y + boxHeight/2
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", fromX, fromY, to.X, fromY, fromX, toY, to.X, toY)
}
