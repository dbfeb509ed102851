//go:build cgo

package outline

import (
	"path"
	"slices"
	"strings"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
)

const treeSitter = true

// syntax is a parsed file whose outline is being written.
type syntax struct {
	Outline
	source string
	root   *sitter.Node
}

func readTree(name string, source []byte) Outline {
	s := syntax{source: text.Decode(source)}
	if isComponent(name) {
		s.source = scriptBlocks(s.source)
	}
	grammar, read := grammarFor(name)
	tree := parse(grammar, []byte(s.source))
	defer tree.Close()
	s.root = tree.RootNode()
	read(&s)
	return s.Outline
}

func grammarFor(name string) (grammar unsafe.Pointer, read func(*syntax)) {
	switch layout.Language(name) {
	case "Python":
		return python.Language(), (*syntax).readPython
	case "Java":
		return java.Language(), (*syntax).readJava
	case "Rust":
		return rust.Language(), (*syntax).readRust
	}
	withoutJSX := strings.HasSuffix(strings.ToLower(path.Ext(name)), "ts") || isComponent(name)
	if withoutJSX {
		return typescript.LanguageTypescript(), (*syntax).readScript
	}
	return typescript.LanguageTSX(), (*syntax).readScript // it takes in JavaScript and JSX
}

func parse(grammar unsafe.Pointer, source []byte) *sitter.Tree {
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammar)); err != nil {
		panic(err) // the grammars are compiled in
	}
	// The binding copies each piece that it is given until the parse ends, so the pieces are kept small.
	const pieceSize = 4096
	piece := func(at int, _ sitter.Point) []byte {
		rest := source[min(at, len(source)):]
		return rest[:min(len(rest), pieceSize)]
	}
	return parser.ParseWithOptions(piece, nil, nil)
}

// text copies, so that an outline does not keep its whole file in memory.
func (s *syntax) text(node *sitter.Node) string {
	if node == nil {
		return ""
	}
	return strings.Clone(s.source[node.StartByte():node.EndByte()])
}

// dotted is a name's text without the spaces and line continuations that may stand between its parts.
func (s *syntax) dotted(node *sitter.Node) string {
	name := strings.ReplaceAll(s.text(node), `\`, "")
	return strings.Join(strings.Fields(name), "")
}

func (s *syntax) addImport(kind ImportKind, path string, at *sitter.Node, names ...string) {
	if path != "" {
		s.Imports = append(s.Imports, Import{Kind: kind, Path: path, Names: names, Line: lineOf(at)})
	}
}

// addSymbol notes a declaration that has a plain name in the given field.
func (s *syntax) addSymbol(declaration *sitter.Node, field string) {
	name := declaration.ChildByFieldName(field)
	if is(name, "identifier", "type_identifier") {
		s.Symbols = append(s.Symbols, Symbol{Name: s.text(name), Kind: symbolKind(declaration), Line: lineOf(name)})
	}
}

// symbolKind is the first word of a declaration's kind that is no modifier, such as function or class.
func symbolKind(declaration *sitter.Node) string {
	kind := strings.TrimPrefix(declaration.Kind(), "abstract_")
	kind = strings.TrimPrefix(kind, "generator_")
	word, _, _ := strings.Cut(kind, "_")
	return word
}

func lineOf(node *sitter.Node) int { return int(node.StartPosition().Row) + 1 }

// children returns a node's named children. The node may be nil.
func children(node *sitter.Node) []sitter.Node {
	if node == nil {
		return nil
	}
	cursor := node.Walk()
	defer cursor.Close()
	return node.NamedChildren(cursor)
}

// is reports whether a node, which may be nil, is of one of the kinds.
func is(node *sitter.Node, kinds ...string) bool {
	return node != nil && slices.Contains(kinds, node.Kind())
}
