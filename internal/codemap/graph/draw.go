package graph

import (
	"fmt"
	"strings"

	"github.com/zl/zl/internal/text"
)

// role is what a file is in a drawing. Mermaid takes it as the name of a class.
type role string

const (
	changedRole role = "changed"
	reachedRole role = "reached"
	testRole    role = "test"
)

func (r role) dotStyle() string {
	switch r {
	case changedRole:
		return "bold"
	case testRole:
		return "dashed"
	}
	return "solid"
}

// Mermaid draws an impact. An arrow leads from a file to one that depends on it.
func (i Impact) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	box := func(id int, name string, r role) { fmt.Fprintf(&b, "  n%d[%s]:::%s\n", id, text.Mermaid(name), r) }
	arrow := func(from, to int) { fmt.Fprintf(&b, "  n%d --> n%d\n", from, to) }
	i.draw(box, arrow)
	b.WriteString("  classDef changed stroke-width:3px\n")
	b.WriteString("  classDef test stroke-dasharray:4\n")
	return b.String()
}

// DOT draws the same for Graphviz.
func (i Impact) DOT() string {
	var b strings.Builder
	b.WriteString("digraph impact {\n  rankdir=LR;\n  node [shape=box];\n")
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	box := func(id int, name string, r role) {
		fmt.Fprintf(&b, "  n%d [label=\"%s\", style=%s];\n", id, escapes.Replace(text.Line(name)), r.dotStyle())
	}
	arrow := func(from, to int) { fmt.Fprintf(&b, "  n%d -> n%d;\n", from, to) }
	i.draw(box, arrow)
	b.WriteString("}\n")
	return b.String()
}

// draw numbers the files, and calls box for each and arrow for each step between them.
func (i Impact) draw(box func(id int, name string, r role), arrow func(from, to int)) {
	ids := map[string]int{}
	add := func(name string, r role) {
		id := len(ids)
		ids[name] = id
		box(id, name, r)
	}
	for _, name := range i.Changed {
		add(name, changedRole)
	}
	for _, r := range i.Reached {
		if r.Test {
			add(r.File, testRole)
		} else {
			add(r.File, reachedRole)
		}
		arrow(ids[r.Via], ids[r.File])
	}
}
