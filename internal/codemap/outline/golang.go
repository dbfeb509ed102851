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
	mode, parsed := parser.SkipObjectResolution|parser.ImportsOnly, source
	if withSymbols {
		mode, parsed = parser.SkipObjectResolution, withoutBodies(source)
	}
	positions := token.NewFileSet()
	file, _ := parser.ParseFile(positions, name, parsed, mode) // a file with errors still gives what precedes them
	line := func(at token.Pos) int { return positions.PositionFor(at, false).Line }
	header := parsed[:max(int(file.Package)-1, 0)]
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

// withoutBodies empties each outermost pair of braces but for its line breaks, which leaves the parser a tenth of the work.
func withoutBodies(source []byte) []byte {
	kept := make([]byte, 0, len(source)/4)
	skip := func(from int, closer string) int {
		if length := bytes.Index(source[from:], []byte(closer)); length >= 0 {
			return from + length + len(closer) - 1
		}
		return len(source)
	}
	copied, depth := 0, 0
	for i := 0; i < len(source); i++ {
		switch c := source[i]; c {
		case '`':
			i = skip(i+1, "`")
		case '"', '\'':
			for i++; i < len(source) && source[i] != c && source[i] != '\n'; i++ {
				if source[i] == '\\' {
					i++
				}
			}
		case '/':
			if bytes.HasPrefix(source[i:], []byte("//")) {
				i = skip(i+2, "\n")
			} else if bytes.HasPrefix(source[i:], []byte("/*")) {
				i = skip(i+2, "*/")
			}
		case '{':
			if depth++; depth == 1 {
				kept, copied = append(kept, source[copied:i+1]...), i+1
			}
		case '}':
			if depth == 1 {
				kept, copied = append(kept, bytes.Repeat([]byte("\n"), bytes.Count(source[copied:i], []byte("\n")))...), i
			}
			depth = max(depth-1, 0)
		}
	}
	return append(kept, source[copied:]...)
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
