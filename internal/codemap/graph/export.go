package graph

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
)

// ExportStart tells zl's own graph.json from an imported one.
const ExportStart = `{"version":1,"directed":true,"nodes":[`

// IsExport reports whether a graph.json begins as Export begins one.
func IsExport(r io.Reader) bool {
	start := make([]byte, len(ExportStart))
	_, err := io.ReadFull(r, start)
	return err == nil && string(start) == ExportStart
}

// Export writes a map in the form that Import reads, one item to a line.
func (g *Graph) Export(w io.Writer) error {
	out := newListWriter(w)
	out.text(ExportStart + "\n")
	for i, n := range g.Nodes {
		node := jsonNode{ID: scalar(n.ID), Label: scalar(n.Label), Kind: scalar(n.Kind), File: scalar(n.File)}
		if n.Line > 0 {
			node.Location = scalar("L" + strconv.Itoa(n.Line))
		}
		out.item(i, node)
	}
	out.text(`],"links":[` + "\n")
	for i, e := range g.Edges {
		out.item(i, jsonEdge{Source: scalar(g.Nodes[e.From].ID), Target: scalar(g.Nodes[e.To].ID), Relation: scalar(e.Relation)})
	}
	out.text(`],"hyperedges":[`)
	for i, id := range g.Hyperedges {
		out.item(i, hyperedge{ID: scalar(id)})
	}
	out.text("]}\n")
	return out.buffer.Flush()
}

// listWriter streams JSON lists. It returns no errors, because its buffer keeps the first one for Flush.
type listWriter struct {
	buffer  *bufio.Writer
	encoder *json.Encoder
}

func newListWriter(w io.Writer) listWriter {
	buffer := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	return listWriter{buffer: buffer, encoder: encoder}
}

func (w listWriter) text(s string) { _, _ = w.buffer.WriteString(s) }

// item puts the comma first, since the encoder ends each value with a line break.
func (w listWriter) item(index int, value any) {
	if index == 0 {
		w.text(" ")
	} else {
		w.text(",")
	}
	_ = w.encoder.Encode(value) // the values hold nothing but strings
}
