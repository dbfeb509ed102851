//go:build cgo

package outline

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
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

func grammarFor(name string) (grammar unsafe.Pointer, read func(*syntax)) {
	switch layout.Language(name) {
	case "Python":
		return python.Language(), (*syntax).python
	case "Java":
		return java.Language(), (*syntax).java
	case "Rust":
		return rust.Language(), (*syntax).rust
	}
	if strings.HasSuffix(strings.ToLower(path.Ext(name)), "ts") || isComponent(name) {
		return typescript.LanguageTypescript(), (*syntax).script
	}
	return typescript.LanguageTSX(), (*syntax).script // it takes in JavaScript and JSX
}

func readTree(name string, source []byte) Outline {
	grammar, read := grammarFor(name)
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammar)); err != nil {
		panic(err) // the grammars are compiled in
	}
	s := syntax{source: text.Decode(source)}
	if isComponent(name) {
		s.source = scriptBlocks(s.source)
	}
	data := []byte(s.source)
	// The binding copies each piece that it is given until the parse ends, so the pieces are kept small.
	tree := parser.ParseWithOptions(func(at int, _ sitter.Point) []byte { return data[min(at, len(data)):min(at+4096, len(data))] }, nil, nil)
	defer tree.Close()
	s.root = tree.RootNode()
	read(&s)
	return s.Outline
}

func isComponent(name string) bool {
	return layout.Language(name) == "Vue" || layout.Language(name) == "Svelte"
}

var scriptBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<script\b(?:"[^"]*"|[^>"])*>(.*?)</script>`) })

// scriptBlocks keeps a component's scripts, each on the lines that it had.
func scriptBlocks(component string) (scripts string) {
	end := 0
	for _, at := range scriptBlock().FindAllStringSubmatchIndex(component, -1) {
		scripts += ";" + strings.Repeat("\n", strings.Count(component[end:at[2]], "\n")) + component[at[2]:at[3]]
		end = at[3]
	}
	return scripts
}

// text copies, so that an outline does not keep its whole file in memory.
func (s *syntax) text(node *sitter.Node) string {
	if node == nil {
		return ""
	}
	return strings.Clone(s.source[node.StartByte():node.EndByte()])
}

// dotted is a name's text without the spaces that may stand between its parts.
func (s *syntax) dotted(node *sitter.Node) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(s.text(node), `\`, "")), "")
}

func lineOf(node *sitter.Node) int { return int(node.StartPosition().Row) + 1 }

func children(node *sitter.Node) []sitter.Node {
	if node == nil {
		return nil
	}
	cursor := node.Walk()
	defer cursor.Close()
	return node.NamedChildren(cursor)
}

func is(node *sitter.Node, kinds ...string) bool {
	return node != nil && slices.Contains(kinds, node.Kind())
}

// words yields the tokens of the wanted words. Finding them in the text and then asking the tree what they are
// costs a fraction of a walk through every node. Words inside comments and strings are no tokens.
func (s *syntax) words(wanted func(word, rest string) bool) iter.Seq2[string, *sitter.Node] {
	inWord := func(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return func(yield func(string, *sitter.Node) bool) {
		start := -1
		for end, r := range s.source + " " {
			if inWord(r) {
				if start < 0 {
					start = end
				}
				continue
			}
			if start >= 0 && wanted(s.source[start:end], s.source[end:]) {
				token := s.root.DescendantForByteRange(uint(start), uint(end))
				whole := token != nil && int(token.StartByte()) == start && int(token.EndByte()) == end
				if whole && !is(token, "string_fragment", "string_content", "jsx_text") && !yield(strings.Clone(s.source[start:end]), token) {
					return
				}
			}
			start = -1
		}
	}
}

func (s *syntax) keywords(keywords ...string) iter.Seq2[string, *sitter.Node] {
	return s.words(func(word, _ string) bool { return slices.Contains(keywords, word) })
}

func (s *syntax) imports(kind ImportKind, path string, at *sitter.Node, names ...string) {
	if path != "" {
		s.Imports = append(s.Imports, Import{Kind: kind, Path: path, Names: names, Line: lineOf(at)})
	}
}

// declares notes a declaration under the first word of its node's kind, such as function or class.
func (s *syntax) declares(declaration *sitter.Node, field string) {
	if name := declaration.ChildByFieldName(field); is(name, "identifier", "type_identifier") {
		kind, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(declaration.Kind(), "abstract_"), "generator_"), "_")
		s.Symbols = append(s.Symbols, Symbol{s.text(name), kind, lineOf(name)})
	}
}
