//go:build cgo

package outline

import sitter "github.com/tree-sitter/go-tree-sitter"

func (s *syntax) readPython() {
	s.addPythonDeclarations(s.root)
	for word, token := range s.keywords("import", "import_module") {
		if word == "import" {
			s.addPythonImport(token)
		} else {
			s.addPythonImportCall(token)
		}
	}
}

func (s *syntax) addPythonImport(keyword *sitter.Node) {
	var names []string
	for name := keyword.NextNamedSibling(); name != nil; name = name.NextNamedSibling() {
		switch name.Kind() {
		case "aliased_import":
			names = append(names, s.dotted(name.ChildByFieldName("name")))
		case "dotted_name":
			names = append(names, s.dotted(name))
		}
	}
	statement := keyword.Parent()
	switch {
	case is(statement, "import_from_statement"):
		s.addImport(Module, s.dotted(statement.ChildByFieldName("module_name")), statement, names...)
	case is(statement, "import_statement"):
		for _, name := range names {
			s.addImport(Module, name, statement)
		}
	}
}

// addPythonImportCall notes a call of importlib's import_module with a plain string.
func (s *syntax) addPythonImportCall(function *sitter.Node) {
	call := function.Parent()
	if is(call, "attribute") {
		call = call.Parent()
	}
	if call == nil {
		return
	}
	arguments := children(call.ChildByFieldName("arguments"))
	if len(arguments) == 0 || !is(&arguments[0], "string") {
		return
	}
	const plainStringParts = 3 // the opening quote, the content and the closing quote
	if literal := &arguments[0]; literal.NamedChildCount() == plainStringParts {
		s.addImport(Mention, s.text(literal.NamedChild(1)), call)
	}
}

// addPythonDeclarations also looks into if and try, whose blocks still declare at the top level.
func (s *syntax) addPythonDeclarations(parent *sitter.Node) {
	for _, node := range children(parent) {
		switch node.Kind() {
		case "decorated_definition", "expression_statement", "block",
			"if_statement", "elif_clause", "else_clause", "try_statement", "except_clause":
			s.addPythonDeclarations(&node)
		case "assignment":
			s.addSymbol(&node, "left")
		case "function_definition", "class_definition":
			s.addSymbol(&node, "name")
		}
	}
}
