package graph

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

// nodeLink is the graph.json of Graphify and of zl. The fields after each blank line are other names that Zhulong took too.
type nodeLink struct {
	Version    int         `json:"version"`
	Directed   bool        `json:"directed"`
	Nodes      []jsonNode  `json:"nodes"`
	Links      []jsonEdge  `json:"links"`
	Hyperedges []hyperedge `json:"hyperedges,omitempty"`

	Edges []jsonEdge `json:"edges,omitempty"`
	Graph struct {
		Hyperedges []hyperedge `json:"hyperedges,omitempty"`
	} `json:"graph,omitzero"`
}

type jsonNode struct {
	ID       scalar `json:"id"`
	Label    scalar `json:"label"`
	Kind     scalar `json:"kind,omitempty"`
	File     scalar `json:"source_file,omitempty"`
	Location scalar `json:"source_location,omitempty"`

	Key       scalar `json:"key,omitempty"`
	Name      scalar `json:"name,omitempty"`
	Path      scalar `json:"path,omitempty"`
	OtherFile scalar `json:"file,omitempty"`
}

type jsonEdge struct {
	Source   scalar `json:"source"`
	Target   scalar `json:"target"`
	Relation scalar `json:"relation"`

	From  scalar `json:"from,omitempty"`
	To    scalar `json:"to,omitempty"`
	Src   scalar `json:"src,omitempty"`
	Dst   scalar `json:"dst,omitempty"`
	Start scalar `json:"start,omitempty"`
	End   scalar `json:"end,omitempty"`
	Type  scalar `json:"type,omitempty"`
}

type hyperedge struct {
	ID    scalar `json:"id"`
	Label scalar `json:"label,omitempty"`
}

// scalar is text that may have been written as a number or a truth value.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.ContainsRune("-0123456789tf", rune(data[0])) {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

// Import reads a graph.json. An edge's source depends on its target, even where the file calls itself undirected, as Graphify's does.
func Import(data []byte, root string) (*Graph, error) {
	var file nodeLink
	if err := json.Unmarshal([]byte(text.Decode(data)), &file); err != nil {
		return nil, fmt.Errorf("it is not a graph in JSON: %w", err)
	}
	if len(file.Nodes) == 0 && file.Version == 0 {
		return nil, errors.New("it has no nodes")
	}
	if file.Links == nil && file.Edges == nil {
		return nil, errors.New("it has neither links nor edges")
	}
	l := linker{nodes: map[string]int32{}}
	for i, n := range file.Nodes {
		id := string(cmp.Or(n.ID, n.Key, n.Name, n.Label, n.Path, n.OtherFile))
		if id == "" {
			return nil, fmt.Errorf("node %d has no id", i+1)
		}
		node := Node{ID: id, Label: cmp.Or(string(n.Label), string(n.Name), id), Kind: string(n.Kind), File: projectPath(string(cmp.Or(n.File, n.Path, n.OtherFile)), root)}
		node.Line, _ = strconv.Atoi(strings.TrimPrefix(string(n.Location), "L")) // many nodes have no line
		if node.Kind == "" && node.File != "" && node.Label == path.Base(node.File) {
			node.Kind = fileKind
		}
		l.node(node)
	}
	for i, e := range slices.Concat(file.Links, file.Edges) {
		from, to := string(cmp.Or(e.Source, e.From, e.Src, e.Start)), string(cmp.Or(e.Target, e.To, e.Dst, e.End))
		if from == "" || to == "" {
			return nil, fmt.Errorf("edge %d lacks an end", i+1)
		}
		end := func(id string) int32 { return l.node(Node{ID: id, Label: id, Kind: externalKind}) }
		l.Edges = append(l.Edges, Edge{end(from), end(to), string(cmp.Or(e.Relation, e.Type, "uses"))})
	}
	for i, h := range slices.Concat(file.Hyperedges, file.Graph.Hyperedges) {
		l.Hyperedges = append(l.Hyperedges, cmp.Or(string(h.ID), string(h.Label), strconv.Itoa(i)))
	}
	slices.Sort(l.Hyperedges)
	l.Hyperedges = slices.Compact(l.Hyperedges)
	return &l.Graph, nil
}

func projectPath(name, root string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), filepath.ToSlash(root)+"/"))
}

// ExportStart tells zl's own graph.json from an imported one.
const ExportStart = `{"version":1,"directed":true,"nodes":[`

// Export writes a map in the form that Import reads, one item to a line.
func (g *Graph) Export(w io.Writer) error {
	b := bufio.NewWriterSize(w, 1<<16) // it keeps the first error for Flush
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false)
	list := func(length int, item func(int) any) {
		for i := range length {
			_ = b.WriteByte(" ,"[min(i, 1)])
			_ = encoder.Encode(item(i)) // nothing but strings
		}
	}
	_, _ = b.WriteString(ExportStart + "\n")
	list(len(g.Nodes), func(i int) any {
		n := g.Nodes[i]
		node := jsonNode{ID: scalar(n.ID), Label: scalar(n.Label), Kind: scalar(n.Kind), File: scalar(n.File)}
		if n.Line > 0 {
			node.Location = scalar("L" + strconv.Itoa(n.Line))
		}
		return node
	})
	_, _ = b.WriteString(`],"links":[` + "\n")
	list(len(g.Edges), func(i int) any {
		e := g.Edges[i]
		return jsonEdge{Source: scalar(g.Nodes[e.From].ID), Target: scalar(g.Nodes[e.To].ID), Relation: scalar(e.Relation)}
	})
	_, _ = b.WriteString(`],"hyperedges":[`)
	list(len(g.Hyperedges), func(i int) any { return hyperedge{ID: scalar(g.Hyperedges[i])} })
	_, _ = b.WriteString("]}\n")
	return b.Flush()
}

// IsExport reports whether a graph.json begins as Export begins one.
func IsExport(r io.Reader) bool {
	start := make([]byte, len(ExportStart))
	_, err := io.ReadFull(r, start)
	return err == nil && string(start) == ExportStart
}
