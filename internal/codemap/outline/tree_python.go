//go:build cgo

package outline

import sitter "github.com/tree-sitter/go-tree-sitter"

func (s *syntax) python() {
	s.pythonDeclarations(s.root)
	for word, token := range s.keywords("import", "import_module") {
		statement := token.Parent()
		if word == "import_module" {
			s.pythonImportCall(statement)
			continue
		}
		var names []string
		for name := token.NextNamedSibling(); name != nil; name = name.NextNamedSibling() {
			if is(name, "aliased_import") {
				names = append(names, s.dotted(name.ChildByFieldName("name")))
			} else if is(name, "dotted_name") {
				names = append(names, s.dotted(name))
			}
		}
		if is(statement, "import_from_statement") {
			s.imports(Module, s.dotted(statement.ChildByFieldName("module_name")), statement, names...)
		} else if is(statement, "import_statement") {
			for _, name := range names {
				s.imports(Module, name, statement)
			}
		}
	}
}

func (s *syntax) pythonImportCall(call *sitter.Node) {
	if is(call, "attribute") {
		call = call.Parent()
	}
	if arguments := children(call.ChildByFieldName("arguments")); len(arguments) > 0 && is(&arguments[0], "string") && arguments[0].NamedChildCount() == 3 {
		s.imports(Mention, s.text(arguments[0].NamedChild(1)), call)
	}
}

func (s *syntax) pythonDeclarations(parent *sitter.Node) {
	for _, node := range children(parent) {
		switch node.Kind() {
		case "decorated_definition", "expression_statement", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "block":
			s.pythonDeclarations(&node)
		case "assignment":
			s.declares(&node, "left")
		case "function_definition", "class_definition":
			s.declares(&node, "name")
		}
	}
}
