package outline

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var goPatterns = sync.OnceValue(func() (p struct{ ignored, embed, word *regexp.Regexp }) {
	p.ignored = regexp.MustCompile(`(?m)^(//go:build|// \+build) ignore\b`)
	p.embed = regexp.MustCompile(`(?m)^\s*//go:embed (.*)$`)
	p.word = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")
	return p
})

func readGo(name string, source []byte, withSymbols bool) (o Outline) {
	mode := parser.SkipObjectResolution
	if !withSymbols {
		mode |= parser.ImportsOnly
	}
	positions := token.NewFileSet()
	file, _ := parser.ParseFile(positions, name, source, mode) // a file with errors still gives what precedes them
	line := func(at token.Pos) int { return positions.PositionFor(at, false).Line }
	header := source[:max(int(file.Package)-1, 0)]
	o.Package = file.Name.Name
	o.Alone = strings.ContainsAny(path.Base(name)[:1], "_.") || bytes.Contains(header, []byte("build ignore")) && goPatterns().ignored.Match(header)
	for _, spec := range file.Imports {
		imported, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			continue
		}
		o.Imports = append(o.Imports, Import{Path: imported, Line: line(spec.Pos())})
		if imported == "embed" {
			o.Imports = append(o.Imports, embedded(source)...)
		}
	}
	add := func(name *ast.Ident, prefix, kind string) {
		if name.Name != "_" {
			o.Symbols = append(o.Symbols, Symbol{prefix + name.Name, kind, line(name.Pos())})
		}
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv != nil {
				add(d.Name, receiver(d.Recv)+".", "method")
			} else {
				add(d.Name, "", "function")
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.TypeSpec:
					add(s.Name, "", "type")
				case *ast.ValueSpec:
					for _, name := range s.Names {
						add(name, "", d.Tok.String())
					}
				}
			}
		}
	}
	return o
}

func receiver(fields *ast.FieldList) string {
	for _, field := range fields.List {
		for node := range ast.Preorder(field.Type) {
			if name, found := node.(*ast.Ident); found {
				return name.Name
			}
		}
	}
	return ""
}

func embedded(source []byte) (patterns []Import) {
	for _, directive := range goPatterns().embed.FindAllSubmatch(source, -1) {
		for _, word := range goPatterns().word.FindAllString(string(directive[1]), -1) {
			patterns = append(patterns, Import{Kind: File, Path: strings.TrimPrefix(strings.Trim(word, "\"`"), "all:")})
		}
	}
	return patterns
}
