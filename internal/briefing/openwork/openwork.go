// Package openwork reads what GSD, OpenSpec, spec-kit and Kiro have planned and not finished. It changes none of their files.
package openwork

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Work is a roadmap, a change or a feature with something left to do.
type Work struct {
	// Title says whose it is, as in "OpenSpec's change add-search".
	Title string
	// Unit is what its items are called.
	Unit        string
	Done, Total int
	// Next is the item to take up, which stands at Path and Line.
	Next string
	Path string
	Line int
}

func (w Work) String() string {
	return fmt.Sprintf("%s has %d of %s open; the next is at %s:%d", w.Title, w.Total-w.Done, text.Count(w.Total, w.Unit), w.Path, w.Line)
}

var (
	// These capture the tick and the text.
	task  = text.Pattern(`^(?:[-*+]|\d+\.) \[([ xX-])\]\*? +(.+)`)
	phase = text.Pattern(`^[-*+] \[([ xX])\] +\**((?i:Phase) +\d.*)`)
	// presentPhase captures the number in GSD's state file.
	presentPhase = text.Pattern(`(?im)^\W*(?:current[ _])?phase\W+0*(\d+(?:\.\d+)?)`)
)

// Find lists the open work. That of this branch comes first, then what has been begun.
func Find(p *project.Project) []Work {
	var found []Work
	if roadmap, isOpen := readRoadmap(p); isOpen {
		found = append(found, roadmap)
	}
	tools := []struct{ title, files string }{
		{"OpenSpec's change ", "openspec/changes/*/tasks.md"},
		{"spec-kit's feature ", "specs/*/tasks.md"},
		{"Kiro's spec ", ".kiro/specs/*/tasks.md"},
	}
	for _, tool := range tools {
		for _, file := range slices.Backward(p.Glob([]string{tool.files})) { // spec-kit numbers its features
			work := readList(p, file, task(), "")
			work.Title = tool.title + path.Base(path.Dir(file))
			work.Unit = "task"
			if work.Next != "" {
				found = append(found, work)
			}
		}
	}
	urgency := func(w Work) int {
		if path.Base(p.Repo.Branch) == path.Base(path.Dir(w.Path)) {
			return 2
		}
		return min(w.Done, 1)
	}
	slices.SortStableFunc(found, func(a, b Work) int { return cmp.Compare(urgency(b), urgency(a)) })
	return found
}

func readRoadmap(p *project.Project) (work Work, isOpen bool) {
	if !p.Store.Shared() {
		return Work{}, false
	}
	preferred := ""
	if groups := presentPhase().FindStringSubmatch(p.ReadText(planning.Dir + "/STATE.md")); groups != nil {
		preferred = "Phase " + groups[1] + ":"
	}
	work = readList(p, planning.Dir+"/ROADMAP.md", phase(), preferred)
	work.Title = "GSD's roadmap"
	work.Unit = "phase"
	return work, work.Next != ""
}

// readList counts a file's items. The next is the first open one, unless another begins with preferred.
func readList(p *project.Project, file string, item *regexp.Regexp, preferred string) Work {
	const longestItem = 120
	work := Work{Path: file}
	lines, _ := docs.Read(p, file) // zl docs status names a file that cannot be read
	for _, line := range lines {
		groups := item.FindStringSubmatch(line.Text)
		if groups == nil || line.Sample {
			continue
		}
		work.Total++
		title := strings.ReplaceAll(groups[2], "**", "")
		switch {
		case strings.EqualFold(groups[1], "x"):
			work.Done++
		case work.Next == "" || preferred != "" && strings.HasPrefix(title, preferred):
			work.Next = text.Clip(text.Line(title), longestItem)
			work.Line = line.Number
		}
	}
	return work
}
