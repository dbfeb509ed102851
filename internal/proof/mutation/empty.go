package mutation

import (
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/internal/proof/syntax"
)

// emptying makes a function return at once. Its body stays, so that the names in it remain in use.
func emptying(file *newcode.File, f *syntax.Function) (mutant, bool) {
	body := file.Statements(f)
	isConstant := file.Is(body.From, "return", "pass") && file.OnlyConstants(syntax.Span{From: body.From + 1, To: body.To})
	if body.Length() == 0 || isConstant || file.OnlyConstants(body) || f.Name == "constructor" {
		return mutant{}, false
	}
	first := file.At(body.From)
	m := mutant{file: file, function: f, line: file.At(f.At).Line, change: f.Name + " does nothing"}
	m.Range = lexer.Range{Start: first.Start, End: first.Start}
	switch file.Language {
	case lexer.Go:
		m.returns = strings.TrimSpace("return " + goZeroResults(file, f))
		m.replacement = "if true { " + m.returns + " }; "
	case lexer.Python:
		m.returns = "return"
		m.replacement = "return; "
		if file.StartsLine(body.From) {
			m.replacement = "return\n" + indentOf(file.Content, first)
		}
	case lexer.Java:
		m.returns = strings.TrimSpace("return "+javaZero(file.At(f.At-1).Text)) + ";"
		m.replacement = "if (true) { " + m.returns + " } "
	case lexer.Rust:
		m.returns = "return " + rustZero(file, f) + ";"
		m.replacement = "if true { " + m.returns + " } "
	default:
		emptyScriptFunction(&m, body)
	}
	return m, true
}

func emptyScriptFunction(m *mutant, body syntax.Span) {
	nothing := "undefined"
	if strings.Contains(m.file.Path[strings.LastIndexByte(m.file.Path, '.'):], "ts") {
		nothing += " as never"
	}
	if m.file.Is(body.From-1, "=>") {
		m.End = m.file.At(body.To - 1).End
		m.returns = "undefined"
		m.replacement = nothing
		return
	}
	m.returns = "return;"
	m.replacement = "if (Date) return " + nothing + "; " // a type checker cannot call what follows unreachable
}

func goZeroResults(file *newcode.File, f *syntax.Function) string {
	results := []syntax.Span{f.Results}
	if file.Is(f.Results.From, "(") {
		results = file.Arguments(f.Results.From)
	}
	var zeros []string
	for _, result := range results {
		if result.Length() == 0 {
			continue
		}
		first, second := file.At(result.From), file.At(result.From+1)
		isNamed := result.Length() > 1 && first.Kind == lexer.Word && first.End < second.Start && !file.Is(result.From, "chan", "struct")
		if isNamed {
			return ""
		}
		zeros = append(zeros, goZero(file.Content[first.Start:file.At(result.To-1).End]))
	}
	return strings.Join(zeros, ", ")
}

var (
	goNumberType  = text.Pattern(`^(u?int\d*|float\d+|byte|rune)$`)
	goNilableType = text.Pattern(`^(error$|any$|\*|\[\]|map\[|func\b|chan\b)`)
)

func goZero(typeName string) string {
	switch {
	case typeName == "bool":
		return "false"
	case typeName == "string":
		return `""`
	case goNumberType().MatchString(typeName):
		return "0"
	case goNilableType().MatchString(typeName):
		return "nil"
	}
	return "*new(" + typeName + ")"
}

func javaZero(typeName string) string {
	switch typeName {
	case "void", "public", "protected", "private", "{", "}", ";": // all but the first stand before a constructor
		return ""
	case "boolean":
		return "false"
	case "int", "long", "short", "byte", "char", "double", "float":
		return "0"
	}
	return "null"
}

func rustZero(file *newcode.File, f *syntax.Function) string {
	if file.Has(syntax.Span{From: f.Parameters.To, To: f.Body.From}, "Result") {
		return "Ok(Default::default())"
	}
	return "Default::default()"
}
