package graph

import (
	"fmt"
	"strings"

	"github.com/zl/zl/internal/text"
)

// Mermaid draws an impact. An arrow leads from a file to one that depends on it.
func (i Impact) Mermaid() string {
	return "flowchart LR\n" + i.draw(func(id int, name, role string) string {
		return fmt.Sprintf("  n%d[%s]:::%s\n", id, text.Mermaid(name), role)
	}, "  n%d --> n%d\n") + "  classDef changed stroke-width:3px\n  classDef test stroke-dasharray:4\n"
}

// DOT draws the same for Graphviz.
func (i Impact) DOT() string {
	return "digraph impact {\n  rankdir=LR;\n  node [shape=box];\n" + i.draw(func(id int, name, role string) string {
		label := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(text.Line(name))
		return fmt.Sprintf("  n%d [label=\"%s\", style=%s];\n", id, label, map[string]string{"changed": "bold", "reached": "solid", "test": "dashed"}[role])
	}, "  n%d -> n%d;\n") + "}\n"
}

func (i Impact) draw(node func(id int, name, role string) string, arrow string) string {
	var b strings.Builder
	ids := map[string]int{}
	add := func(name, role string) {
		ids[name] = len(ids)
		b.WriteString(node(ids[name], name, role))
	}
	for _, name := range i.Changed {
		add(name, "changed")
	}
	for _, r := range i.Reached {
		add(r.File, map[bool]string{true: "test", false: "reached"}[r.Test])
		fmt.Fprintf(&b, arrow, ids[r.Via], ids[r.File])
	}
	return b.String()
}
