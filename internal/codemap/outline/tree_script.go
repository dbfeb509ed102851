//go:build cgo

package outline

import (
	"regexp"
	"strings"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

var tripleSlash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^///\s*<reference\s+path\s*=\s*["']([^"']+)`) })

func (s *syntax) script() {
	s.scriptDeclarations(s.root)
	for word, token := range s.keywords("import", "from", "require", "module") {
		// The specifier follows its keyword, in a statement or as a call's first argument. That holds even where the grammar
		// does not know the syntax around them.
		next := token.NextSibling()
		if word == "import" && next == nil {
			next = token.Parent().NextSibling()
		}
		if called := word == "import" || word == "require"; called && is(next, "(") {
			next = next.NextSibling()
		} else if called && is(next, "arguments") {
			next = next.NamedChild(0)
		}
		for is(next, "comment") {
			next = next.NextNamedSibling()
		}
		if !is(next, "string", "template_string") || next.NamedChildCount() != 1 || !is(next.NamedChild(0), "string_fragment") {
			continue
		}
		if specifier := s.text(next.NamedChild(0)); word != "module" || strings.HasPrefix(specifier, ".") {
			s.imports(Module, specifier, token)
		}
	}
}

func (s *syntax) scriptDeclarations(parent *sitter.Node) {
	for _, node := range children(parent) {
		switch node.Kind() {
		case "comment":
			if match := tripleSlash().FindStringSubmatch(s.text(&node)); match != nil {
				s.imports(File, match[1], &node)
			}
		case "export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration":
			s.scriptDeclarations(&node)
		default:
			s.declares(&node, "name")
		}
	}
}
