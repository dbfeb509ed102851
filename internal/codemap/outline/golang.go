package outline

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

var (
	goIgnoreTag = text.Pattern(`(?m)^(//go:build|// \+build) ignore\b`)
	goEmbedLine = text.Pattern(`(?m)^\s*//go:embed (.*)$`)
	goEmbedWord = text.Pattern("\"[^\"]*\"|`[^`]*`|\\S+")
)

// goFile is a Go file whose outline is being written.
type goFile struct {
	Outline
	positions *token.FileSet
}

func readGo(name string, source []byte, withSymbols bool) Outline {
	parsed := source
	mode := parser.SkipObjectResolution
	if withSymbols {
		parsed = withoutBodies(source)
	} else {
		mode |= parser.ImportsOnly
	}
	f := goFile{positions: token.NewFileSet()}
	file, _ := parser.ParseFile(f.positions, name, parsed, mode) // a file with errors still gives what precedes them

	beforePackage := parsed[:max(int(file.Package)-1, 0)]
	f.Package = file.Name.Name
	f.Alone = ignoredByGo(name, beforePackage)
	for _, spec := range file.Imports {
		f.addImport(spec, source)
	}
	for _, declaration := range file.Decls {
		f.addDeclaration(declaration)
	}
	return f.Outline
}

// ignoredByGo reports whether the go command leaves a file out of its folder's package.
func ignoredByGo(name string, header []byte) bool {
	base := path.Base(name)
	if strings.HasPrefix(base, "_") || strings.HasPrefix(base, ".") {
		return true
	}
	// The plain search spares nearly every file the pattern.
	return bytes.Contains(header, []byte("build ignore")) && goIgnoreTag().Match(header)
}

func (f *goFile) line(at token.Pos) int { return f.positions.PositionFor(at, false).Line }

func (f *goFile) addImport(spec *ast.ImportSpec, source []byte) {
	imported, err := strconv.Unquote(spec.Path.Value)
	if err != nil {
		return
	}
	f.Imports = append(f.Imports, Import{Path: imported, Line: f.line(spec.Pos())})
	if imported == "embed" {
		f.Imports = append(f.Imports, embedPatterns(source)...)
	}
}

func embedPatterns(source []byte) []Import {
	var patterns []Import
	for _, directive := range goEmbedLine().FindAllSubmatch(source, -1) {
		for _, word := range goEmbedWord().FindAllString(string(directive[1]), -1) {
			unquoted := strings.Trim(word, "\"`")
			patterns = append(patterns, Import{Kind: File, Path: strings.TrimPrefix(unquoted, "all:")})
		}
	}
	return patterns
}

func (f *goFile) addDeclaration(declaration ast.Decl) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		if d.Recv != nil {
			f.addSymbol(receiverType(d.Recv)+".", d.Name, "method")
		} else {
			f.addSymbol("", d.Name, "function")
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			f.addSpec(spec, d.Tok)
		}
	}
}

func (f *goFile) addSpec(spec ast.Spec, keyword token.Token) {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		f.addSymbol("", s.Name, "type")
	case *ast.ValueSpec:
		for _, name := range s.Names {
			f.addSymbol("", name, keyword.String())
		}
	}
}

func (f *goFile) addSymbol(prefix string, name *ast.Ident, kind string) {
	if name.Name != "_" {
		f.Symbols = append(f.Symbols, Symbol{Name: prefix + name.Name, Kind: kind, Line: f.line(name.Pos())})
	}
}

// receiverType is the first name in a receiver's type, which leaves out the star and the type parameters.
func receiverType(receiver *ast.FieldList) string {
	for _, field := range receiver.List {
		for node := range ast.Preorder(field.Type) {
			if name, found := node.(*ast.Ident); found {
				return name.Name
			}
		}
	}
	return ""
}
