package graph

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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
	isNumberOrBool := strings.ContainsRune("-0123456789tf", rune(data[0]))
	if isNumberOrBool {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

// firstOf returns the first value that is not empty.
func firstOf(values ...scalar) string { return string(cmp.Or(values...)) }

// Import reads a graph.json, and makes the paths below root relative.
// An edge's source depends on its target, even where the file calls itself undirected, as Graphify's does.
func Import(data []byte, root string) (*Graph, error) {
	var file nodeLink
	if err := json.Unmarshal([]byte(text.Decode(data)), &file); err != nil {
		return nil, fmt.Errorf("it is not a graph in JSON: %w", err)
	}
	// zl's own map, which has a version, is empty in a project without source.
	if len(file.Nodes) == 0 && file.Version == 0 {
		return nil, errors.New("it has no nodes")
	}
	if file.Links == nil && file.Edges == nil {
		return nil, errors.New("it has neither links nor edges")
	}

	d := draft{byID: map[string]int32{}}
	for i, written := range file.Nodes {
		node := written.node(root)
		if node.ID == "" {
			return nil, fmt.Errorf("node %d has no id", i+1)
		}
		d.node(node)
	}
	// An end that is not among the nodes is taken to be outside the project.
	end := func(id string) int32 { return d.node(Node{ID: id, Label: id, Kind: externalKind}) }
	for i, e := range slices.Concat(file.Links, file.Edges) {
		from := firstOf(e.Source, e.From, e.Src, e.Start)
		to := firstOf(e.Target, e.To, e.Dst, e.End)
		if from == "" || to == "" {
			return nil, fmt.Errorf("edge %d lacks an end", i+1)
		}
		d.edge(end(from), end(to), firstOf(e.Relation, e.Type, "uses"))
	}
	for i, h := range slices.Concat(file.Hyperedges, file.Graph.Hyperedges) {
		d.Hyperedges = append(d.Hyperedges, cmp.Or(firstOf(h.ID, h.Label), strconv.Itoa(i)))
	}
	d.Hyperedges = sortedSet(d.Hyperedges)
	return &d.Graph, nil
}

func (n *jsonNode) node(root string) Node {
	id := firstOf(n.ID, n.Key, n.Name, n.Label, n.Path, n.OtherFile)
	line, _ := strconv.Atoi(strings.TrimPrefix(string(n.Location), "L")) // many nodes have no line
	node := Node{
		ID:    id,
		Label: cmp.Or(firstOf(n.Label, n.Name), id),
		Kind:  string(n.Kind),
		File:  projectPath(firstOf(n.File, n.Path, n.OtherFile), root),
		Line:  line,
	}
	if node.Kind == "" && node.File != "" && node.Label == path.Base(node.File) {
		node.Kind = fileKind
	}
	return node
}

func projectPath(name, root string) string {
	if name == "" {
		return ""
	}
	name = strings.ReplaceAll(name, `\`, "/")
	return path.Clean(strings.TrimPrefix(name, filepath.ToSlash(root)+"/"))
}
