package testedit

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// imports gives a unit for each name that an import binds, so that a longer list leaves the other names as they are.
func (d *document) imports(code lexer.Range) []unit {
	t := d.tokens
	if d.language == lexer.Go {
		return d.goImports(code)
	}
	isRequire := t.Is(code.Start, "const", "let", "var") && t.Is(d.find(code, "=")+1, "require")
	if !isRequire && !t.Is(code.Start, "import", "from", "use", "using", "package") {
		return nil
	}
	var origin strings.Builder
	var units []unit
	for at := code.Start + 1; at < code.End; at++ {
		token := t[at]
		endsEntry := at+1 == code.End || t.Is(at+1, ",", "}", ")", ";", "from", "=")
		switch {
		case token.Kind == lexer.Word && endsEntry && t.Is(at-1, "as", ":"):
			units = append(units, unit{role: importRole, name: token.Text, origin: t.At(at - 2).Text})
		case token.Kind == lexer.Word && endsEntry:
			units = append(units, unit{role: importRole, name: token.Text})
		case token.Kind == lexer.String, token.Kind == lexer.Word && t.Is(at+1, ".", "::", "\\", "import"):
			origin.WriteString(token.Content() + " ")
		}
	}
	for i := range units {
		units[i].origin += " " + origin.String()
	}
	return units
}

func (d *document) goImports(code lexer.Range) []unit {
	t := d.tokens
	if !t.Is(code.Start, "import") {
		return nil
	}
	var units []unit
	for at := code.Start + 1; at < code.End; at++ {
		if t[at].Kind != lexer.String {
			continue
		}
		u := unit{role: importRole, name: path.Base(t[at].Content()), origin: t[at].Content()}
		if t.Is(at-1, "_", ".") {
			u.role = setupRole
		} else if t[at-1].Kind == lexer.Word && at > code.Start+1 {
			u.name = t[at-1].Text
		}
		units = append(units, u)
	}
	return units
}
