//go:build cgo

package outline

import (
	"strings"

	"github.com/zl/zl/internal/text"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/zl/zl/internal/layout"
)

var (
	tripleSlashReference = text.Pattern(`^///\s*<reference\s+path\s*=\s*["']([^"']+)`)
	scriptElement        = text.Pattern(`(?s)<script\b(?:"[^"]*"|[^>"])*>(.*?)</script>`)
)

func (s *syntax) readScript() {
	s.addScriptDeclarations(s.root)
	for word, token := range s.keywords("import", "from", "require", "module") {
		specifier := s.plainString(afterKeyword(word, token))
		// declare module "name" declares a module, and only a relative name refers to a file.
		if word == "module" && !strings.HasPrefix(specifier, ".") {
			continue
		}
		s.addImport(Module, specifier, token)
	}
}

// afterKeyword returns the node where a keyword's specifier would be: next in the statement, or a call's first argument.
// That holds even where the grammar does not know the syntax around them.
func afterKeyword(word string, keyword *sitter.Node) *sitter.Node {
	next := keyword.NextSibling()
	if word == "import" && next == nil { // in a call, the keyword has a node around it
		next = keyword.Parent().NextSibling()
	}
	if word == "import" || word == "require" {
		switch {
		case is(next, "("):
			next = next.NextSibling()
		case is(next, "arguments"):
			next = next.NamedChild(0)
		}
	}
	for is(next, "comment") {
		next = next.NextNamedSibling()
	}
	return next
}

// plainString returns the content of a string without escapes or substitutions, and "" for any other node.
func (s *syntax) plainString(node *sitter.Node) string {
	if !is(node, "string", "template_string") || node.NamedChildCount() != 1 {
		return ""
	}
	content := node.NamedChild(0)
	if !is(content, "string_fragment") {
		return ""
	}
	return s.text(content)
}

func (s *syntax) addScriptDeclarations(parent *sitter.Node) {
	for _, node := range children(parent) {
		switch node.Kind() {
		case "comment":
			if match := tripleSlashReference().FindStringSubmatch(s.text(&node)); match != nil {
				s.addImport(File, match[1], &node)
			}
		case "export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration":
			s.addScriptDeclarations(&node)
		default:
			s.addSymbol(&node, "name")
		}
	}
}

func isComponent(name string) bool {
	language := layout.Language(name)
	return language == "Vue" || language == "Svelte"
}

// scriptBlocks keeps a component's scripts, each on the lines that it had.
func scriptBlocks(component string) string {
	var scripts strings.Builder
	done := 0
	for _, match := range scriptElement().FindAllStringSubmatchIndex(component, -1) {
		start := match[2]
		end := match[3]
		scripts.WriteString(";")
		scripts.WriteString(strings.Repeat("\n", strings.Count(component[done:start], "\n")))
		scripts.WriteString(component[start:end])
		done = end
	}
	return scripts.String()
}
