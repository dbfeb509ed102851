//go:build cgo

package outline

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

var (
	rustPathTail      = text.Pattern(`^(::\w+)+`)
	rustPathAttribute = text.Pattern(`^#\[\s*path\s*=\s*"([^"]+)"`)
	rustTestAttribute = text.Pattern(`(?m)^[^/"\n]*#\[(\w+::)*(test|rstest)\b`)
)

func (s *syntax) readRust() {
	for _, node := range children(s.root) {
		if !is(&node, "extern_crate_declaration") {
			s.addSymbol(&node, "name")
		}
	}
	s.HasTests = rustTestAttribute().MatchString(s.source)

	mentioned := map[string]bool{}
	var useEnd uint // the paths inside a use declaration are no mentions
	for word, token := range s.words(startsRustReference) {
		switch {
		case word == "mod":
			s.addRustModule(token)
		case word == "use":
			if item := token.Parent(); is(item, "use_declaration") {
				useEnd = item.EndByte()
				s.addRustUse(item.ChildByFieldName("argument"), "", s.inlineModules(item))
			}
		case token.StartByte() >= useEnd:
			s.addRustMention(word, token, mentioned)
		}
	}
}

func startsRustReference(before, word, after string) bool {
	startsPath := strings.HasPrefix(after, "::") && !strings.HasSuffix(before, "::")
	return startsPath || word == "mod" || word == "use"
}

// addRustMention notes the path that starts with a word, once for each scope.
// It is read from the text, because a macro's arguments have no structure.
func (s *syntax) addRustMention(word string, token *sitter.Node, mentioned map[string]bool) {
	name := word + rustPathTail().FindString(s.source[token.EndByte():])
	scope := s.inlineModules(token)
	key := strings.Join(scope, "/") + " " + name
	if !mentioned[key] {
		mentioned[key] = true
		s.addImport(Mention, name, token, scope...)
	}
}

// addRustModule notes "mod name;", also inside a macro such as cfg_if.
func (s *syntax) addRustModule(keyword *sitter.Node) {
	name := keyword.NextSibling()
	if !is(name, "identifier") || !is(name.NextSibling(), ";") {
		return
	}
	item := keyword.Parent()
	scope := s.inlineModules(item)
	if file := s.pathAttributeOf(item); file != "" {
		s.addImport(File, path.Join(path.Join(scope...), file), keyword, append(scope, s.text(name))...)
		return
	}
	s.addImport(Child, strings.TrimPrefix(s.text(name), "r#"), keyword, scope...)
}

// pathAttributeOf returns the file that a #[path] attribute above an item names, or "".
func (s *syntax) pathAttributeOf(item *sitter.Node) string {
	for above := item.PrevNamedSibling(); is(above, "attribute_item", "line_comment"); above = above.PrevNamedSibling() {
		if match := rustPathAttribute().FindStringSubmatch(s.text(above)); match != nil {
			return match[1]
		}
	}
	return ""
}

// addRustUse notes each path that a use declaration's tree spells out.
func (s *syntax) addRustUse(tree *sitter.Node, prefix string, scope []string) {
	if tree == nil || is(tree, "line_comment", "block_comment") {
		return
	}
	switch tree.Kind() {
	case "use_list":
		for _, item := range children(tree) {
			s.addRustUse(&item, prefix, scope)
		}
	case "scoped_use_list":
		s.addRustUse(tree.ChildByFieldName("list"), prefix+s.dotted(tree.ChildByFieldName("path"))+"::", scope)
	case "use_as_clause":
		s.addRustUse(tree.ChildByFieldName("path"), prefix, scope)
	default:
		s.addImport(Module, strings.TrimPrefix(prefix+s.dotted(tree), "::"), tree, scope...)
	}
}

// inlineModules names the modules around a node, the outermost first.
func (s *syntax) inlineModules(node *sitter.Node) []string {
	var scope []string
	for outer := node.Parent(); outer != nil; outer = outer.Parent() {
		if is(outer, "mod_item") {
			scope = append(scope, s.text(outer.ChildByFieldName("name")))
		}
	}
	slices.Reverse(scope)
	return scope
}
