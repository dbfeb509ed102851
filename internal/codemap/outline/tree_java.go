//go:build cgo

package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (s *syntax) java() {
	header := uint(0)
	for _, node := range children(s.root) {
		if !is(&node, "package_declaration", "import_declaration") {
			s.declares(&node, "name")
			continue
		}
		name := ""
		for _, part := range children(&node) {
			if is(&part, "identifier", "scoped_identifier") {
				name = s.dotted(&part)
			} else if is(&part, "asterisk") {
				name += ".*"
			}
		}
		if header = node.EndByte(); is(&node, "package_declaration") {
			s.Package = name
		} else {
			s.imports(Module, name, &node)
		}
	}
	// A type of the same package, or one named in full, needs no import.
	seen := map[string]bool{}
	capitalised := func(word, rest string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return unicode.IsUpper(first) && (!seen[word] || strings.HasSuffix(s.source[:len(s.source)-len(rest)-len(word)], "."))
	}
	for name, token := range s.words(capitalised) {
		if token.StartByte() < header {
			continue
		}
		if strings.HasSuffix(s.source[:token.StartByte()], ".") {
			if !is(token.Parent(), "scoped_identifier", "scoped_type_identifier", "field_access") {
				continue
			}
			name = s.dotted(token.Parent())
		}
		if !seen[name] && !strings.Contains(name, "(") {
			seen[name] = true
			s.imports(Mention, name, token)
		}
	}
}
