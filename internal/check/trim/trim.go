// Package trim takes out of a test file what keeps it from building or loading, so that its other tests can run.
// Every line keeps its number.
package trim

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

var goError = text.Pattern(`(?m)^(\S+_test\.go):(\d+):\d+: `)

// GoErrors returns the lines of each test file at which the Go compiler's output places an error.
func GoErrors(output string) map[string][]int {
	lines := map[string][]int{}
	for _, found := range goError().FindAllStringSubmatch(output, -1) {
		if number, err := strconv.Atoi(found[2]); err == nil {
			file := path.Clean(found[1])
			lines[file] = append(lines[file], number)
		}
	}
	return lines
}

// Go blanks the declarations and imports that hold one of the lines, and then the imports that only they used.
// It leaves init and TestMain, without which the other tests would not be the same.
func Go(source string, lines []int) string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return source
	}
	trimmed := []byte(source)
	remove := func(node ast.Node) {
		blank(trimmed[files.Position(node.Pos()).Offset:files.Position(node.End()).Offset])
	}
	lost := map[string]bool{}
	kept := map[string]bool{}
	parts := removableParts(file)
	for _, part := range parts {
		first := files.Position(part.Pos()).Line
		last := files.Position(part.End()).Line
		if slices.ContainsFunc(lines, func(line int) bool { return first <= line && line <= last }) && !setsUp(part) {
			remove(part)
			noteQualifiers(part, lost)
		} else {
			noteQualifiers(part, kept)
		}
	}
	for _, part := range parts {
		if name := importedName(part); lost[name] && !kept[name] {
			remove(part)
		}
	}
	return string(trimmed)
}

// removableParts lists a file's declarations, with each import of a group by itself.
func removableParts(file *ast.File) []ast.Node {
	var parts []ast.Node
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.IMPORT || !group.Lparen.IsValid() {
			parts = append(parts, declaration)
			continue
		}
		for _, spec := range group.Specs {
			parts = append(parts, spec)
		}
	}
	return parts
}

func setsUp(part ast.Node) bool {
	function, ok := part.(*ast.FuncDecl)
	return ok && (function.Name.Name == "init" || function.Name.Name == "TestMain")
}

func noteQualifiers(part ast.Node, into map[string]bool) {
	for node := range ast.Preorder(part) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if qualifier, ok := selector.X.(*ast.Ident); ok {
			into[qualifier.Name] = true
		}
	}
}

// importedName guesses a package's name from its path. If the guess is wrong, the compiler names the import in the next round.
func importedName(part ast.Node) string {
	if single, ok := part.(*ast.GenDecl); ok && len(single.Specs) == 1 {
		part = single.Specs[0]
	}
	spec, ok := part.(*ast.ImportSpec)
	switch {
	case !ok:
		return ""
	case spec.Name != nil:
		return spec.Name.Name
	}
	return path.Base(strings.Trim(spec.Path.Value, "\"`"))
}

func blank(part []byte) {
	for i := range part {
		if part[i] != '\n' {
			part[i] = ' '
		}
	}
}

var (
	missingImport = text.Pattern(`(?:cannot import name|does not provide an export named|Export named) '(\w+)'`)
	importList    = text.Pattern(`(?m)^from +\S+ +import +(\([^)]*\)|.*)|^import +(?:\w+, *)?(\{[^}]*\})`)
)

// Import takes the name that a Python or JavaScript error says cannot be imported out of the source's imports.
// The tests that use the name then fail by themselves.
func Import(source, message string) string {
	found := missingImport().FindStringSubmatch(message)
	if found == nil {
		return source
	}
	entry := regexp.MustCompile(`(^|[({,\s])` + found[1] + `(?: +as +\w+)? *(?:,|$|([)}\n]))`)
	return importList().ReplaceAllStringFunc(source, func(statement string) string {
		start, list, _ := strings.Cut(statement, "import ")
		if !entry.MatchString(list) {
			return statement
		}
		list = entry.ReplaceAllString(list, "$1$2")
		if start != "" && strings.Trim(list, "(), \n") == "" {
			return strings.Repeat("\n", strings.Count(statement, "\n"))
		}
		return start + "import " + strings.TrimRight(list, ", ")
	})
}
