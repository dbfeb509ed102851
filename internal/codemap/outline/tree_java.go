//go:build cgo

package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

func (s *syntax) readJava() {
	var headerEnd uint
	for _, node := range children(s.root) {
		switch node.Kind() {
		case "package_declaration":
			s.Package = s.javaName(&node)
			headerEnd = node.EndByte()
		case "import_declaration":
			s.addImport(Module, s.javaName(&node), &node)
			headerEnd = node.EndByte()
		default:
			s.addSymbol(&node, "name")
		}
	}
	s.addJavaMentions(headerEnd)
}

// javaName returns what a package or import declaration names.
func (s *syntax) javaName(declaration *sitter.Node) string {
	name := ""
	for _, part := range children(declaration) {
		switch part.Kind() {
		case "identifier", "scoped_identifier":
			name = s.dotted(&part)
		case "asterisk":
			name += ".*"
		}
	}
	return name
}

// addJavaMentions notes each capitalised name below the header once. A type of the same package, or one named in full, needs no import.
func (s *syntax) addJavaMentions(headerEnd uint) {
	seen := map[string]bool{}
	mayBeNew := func(before, word, _ string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return unicode.IsUpper(first) && (!seen[word] || strings.HasSuffix(before, "."))
	}
	for name, token := range s.words(mayBeNew) {
		if token.StartByte() < headerEnd {
			continue
		}
		if strings.HasSuffix(s.source[:token.StartByte()], ".") {
			qualified := token.Parent()
			if !is(qualified, "scoped_identifier", "scoped_type_identifier", "field_access") {
				continue
			}
			name = s.dotted(qualified)
		}
		followsCall := strings.Contains(name, "(")
		if !seen[name] && !followsCall {
			seen[name] = true
			s.addImport(Mention, name, token)
		}
	}
}
