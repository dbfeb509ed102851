//go:build cgo

package outline

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

var rustPatterns = sync.OnceValue(func() (p struct{ tail, file, test *regexp.Regexp }) {
	p.tail = regexp.MustCompile(`^(::\w+)+`)
	p.file = regexp.MustCompile(`^#\[\s*path\s*=\s*"([^"]+)"`)
	p.test = regexp.MustCompile(`(?m)^[^/"\n]*#\[(\w+::)*(test|rstest)\b`)
	return p
})

func (s *syntax) rust() {
	for _, node := range children(s.root) {
		if !is(&node, "extern_crate_declaration") {
			s.declares(&node, "name")
		}
	}
	s.HasTests = rustPatterns().test.MatchString(s.source)
	startsPath := func(word, rest string) bool {
		return word == "mod" || word == "use" || strings.HasPrefix(rest, "::") && !strings.HasSuffix(s.source[:len(s.source)-len(rest)-len(word)], "::")
	}
	seen, useEnd := map[string]bool{}, uint(0)
	for word, token := range s.words(startsPath) {
		switch {
		case word == "mod":
			s.rustModule(token)
		case word == "use":
			if item := token.Parent(); is(item, "use_declaration") {
				useEnd = item.EndByte()
				s.rustUse(item.ChildByFieldName("argument"), "", s.inlineModules(item))
			}
		case token.StartByte() >= useEnd: // read from the text, because a macro's arguments have no structure
			name, scope := word+rustPatterns().tail.FindString(s.source[token.EndByte():]), s.inlineModules(token)
			if key := strings.Join(scope, "/") + " " + name; !seen[key] {
				seen[key] = true
				s.imports(Mention, name, token, scope...)
			}
		}
	}
}

// rustModule notes "mod name;", also inside a macro such as cfg_if.
func (s *syntax) rustModule(keyword *sitter.Node) {
	name, item := keyword.NextSibling(), keyword.Parent()
	if !is(name, "identifier") || !is(name.NextSibling(), ";") {
		return
	}
	scope := s.inlineModules(item)
	for attribute := item.PrevNamedSibling(); is(attribute, "attribute_item", "line_comment"); attribute = attribute.PrevNamedSibling() {
		if match := rustPatterns().file.FindStringSubmatch(s.text(attribute)); match != nil {
			s.imports(File, path.Join(append(slices.Clone(scope), match[1])...), keyword, append(scope, s.text(name))...)
			return
		}
	}
	s.imports(Child, strings.TrimPrefix(s.text(name), "r#"), keyword, scope...)
}

func (s *syntax) rustUse(tree *sitter.Node, prefix string, scope []string) {
	switch {
	case tree == nil || is(tree, "line_comment", "block_comment"):
	case is(tree, "use_list"):
		for _, item := range children(tree) {
			s.rustUse(&item, prefix, scope)
		}
	case is(tree, "scoped_use_list"):
		s.rustUse(tree.ChildByFieldName("list"), prefix+s.dotted(tree.ChildByFieldName("path"))+"::", scope)
	case is(tree, "use_as_clause"):
		s.rustUse(tree.ChildByFieldName("path"), prefix, scope)
	default:
		s.imports(Module, strings.TrimPrefix(prefix+s.dotted(tree), "::"), tree, scope...)
	}
}

func (s *syntax) inlineModules(node *sitter.Node) (scope []string) {
	for outer := node.Parent(); outer != nil; outer = outer.Parent() {
		if is(outer, "mod_item") {
			scope = append(scope, s.text(outer.ChildByFieldName("name")))
		}
	}
	slices.Reverse(scope)
	return scope
}
