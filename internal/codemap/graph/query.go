package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/layout"
)

// What a word of a query scores. Two weak matches outweigh one strong one.
const (
	scoreName       = 7
	scorePartOfName = 5
	scorePath       = 4
)

// Query returns the nodes that hold most of the words: first by exact name, then by part of the name, then by path.
func (g *Graph) Query(query string, limit int) []Node {
	type hit struct{ node, score int }
	var hits []hit
	words := strings.Fields(strings.ToLower(query))
	for i := range g.Nodes {
		if score := g.Nodes[i].score(words); score > 0 {
			hits = append(hits, hit{node: i, score: score})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	found := []Node{}
	for _, h := range hits[:min(len(hits), limit)] {
		found = append(found, g.Nodes[h.node])
	}
	return found
}

func (n *Node) score(lowerWords []string) int {
	label := strings.ToLower(n.bareLabel())
	file := strings.ToLower(n.File)
	score := 0
	for _, word := range lowerWords {
		switch {
		case isName(word, label, n.Kind):
			score += scoreName
		case strings.Contains(label, word):
			score += scorePartOfName
		case strings.Contains(file, word):
			score += scorePath
		}
	}
	return score
}

// bareLabel drops the parentheses that Graphify puts after a function's name.
func (n *Node) bareLabel() string { return strings.TrimSuffix(n.Label, "()") }

// isName reports whether a word is a node's whole label, or a method's name without its type. A file's ending is no name.
func isName(word, label, kind string) bool {
	return label == word || kind != fileKind && strings.HasSuffix(label, "."+word)
}

// Match returns the files that a term stands for. It tries in turn: a file, a folder, the name of a symbol or of an
// outside package, and part of a path or a name.
func (g *Graph) Match(term string) []string {
	folder := term + "/"
	lower := strings.ToLower(term)
	isFile := func(n *Node) bool { return n.File == term }
	inFolder := func(n *Node) bool { return strings.HasPrefix(n.File, folder) || term == "." && n.File != "" }
	hasName := func(n *Node) bool { return n.Kind != packageKind && isName(term, n.bareLabel(), n.Kind) }
	hasPart := func(n *Node) bool { return n.hasPart(lower) }

	for _, fits := range []func(*Node) bool{isFile, inFolder, hasName, hasPart} {
		var files []string
		for i := range g.Nodes {
			if node := &g.Nodes[i]; fits(node) {
				files = append(files, node.name())
			}
		}
		if len(files) > 0 {
			return sortedSet(files)
		}
	}
	return nil
}

func (n *Node) hasPart(lowerTerm string) bool {
	if n.File == "" {
		return false
	}
	file := strings.ToLower(n.File)
	if path.Ext(lowerTerm) != "" { // b.ts is not db.ts
		return strings.HasSuffix("/"+file, "/"+lowerTerm)
	}
	return strings.Contains(file, lowerTerm) || strings.Contains(strings.ToLower(n.Label), lowerTerm)
}

// Named returns up to limit source files that have, or declare a symbol with, the name of one of the words or of its singular.
func (g *Graph) Named(words []string, limit int) []string {
	const minLength = 4 // shorter names are too often ordinary words
	var files []string
	for i := range g.Nodes {
		if len(files) >= limit {
			break
		}
		node := &g.Nodes[i]
		name := node.shortName()
		if len(name) < minLength || layout.Language(node.File) == "" || slices.Contains(files, node.File) {
			continue
		}
		namesIt := func(word string) bool { return strings.EqualFold(word, name) || strings.EqualFold(word, name+"s") }
		if slices.ContainsFunc(words, namesIt) {
			files = append(files, node.File)
		}
	}
	return files
}

// shortName is a file's name without its ending, or a symbol's without its type.
func (n *Node) shortName() string {
	if n.Kind == fileKind {
		return strings.TrimSuffix(n.Label, path.Ext(n.Label))
	}
	return n.Label[strings.LastIndexByte(n.Label, '.')+1:]
}
