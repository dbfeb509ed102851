package newcode

import (
	"slices"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// Executable keeps the new lines that do something, as far as their text shows. A run knows better, if it loaded the file.
func (f File) Executable() []int {
	return f.linesWith(func(i int) bool { return f.Around(i) != nil || f.runsAtTopLevel() })
}

// WithoutDeclarations keeps the new lines that are no import, type or docstring.
func (f File) WithoutDeclarations() []int {
	return f.linesWith(func(int) bool { return true })
}

func (f File) linesWith(counts func(token int) bool) []int {
	does := map[int]bool{}
	for i := 0; i < len(f.Tokens); i++ {
		if declaration := f.declarationAt(i); declaration.Length() > 0 {
			i = declaration.To - 1
			continue
		}
		if f.InProduct(i) && counts(i) {
			does[f.At(i).Line] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(f.Lines), func(line int) bool { return !does[line] })
}

func (f File) runsAtTopLevel() bool {
	return !slices.Contains([]lexer.Language{lexer.Go, lexer.Java, lexer.Rust}, f.Language)
}

// declarationAt returns the import, the type or the docstring that starts at i, if one does.
func (f File) declarationAt(i int) syntax.Span {
	if !f.StartsLine(i) {
		return syntax.Span{}
	}
	keyword := i
	if f.Is(i, "export") {
		keyword++
	}
	isNamed := f.Word(keyword+1) != ""
	switch {
	case f.Language == lexer.Python && f.At(i).Parent < 0:
		isDocstring := f.IsString(i) && f.StatementAt(i).Length() == 1
		if isDocstring || f.Is(i, "import", "from", "__all__") {
			return f.StatementAt(i)
		}
	case f.Language != lexer.JavaScript:
	case f.Is(keyword, "interface") && isNamed:
		return syntax.Span{From: i, To: max(f.Skip(f.BraceAfter(i)), i+1)}
	case f.Is(keyword, "type", "declare") && isNamed, f.Is(i, "import") && !f.Is(i+1, "(", "."),
		keyword > i && f.Is(keyword, "{", "*", "type"), f.Value(i) == "use strict":
		return f.untilOutdent(i)
	}
	return syntax.Span{}
}

// untilOutdent takes in the lines that continue a declaration, as its formatter has indented them.
func (f File) untilOutdent(i int) syntax.Span {
	end := f.Skip(i)
	for end < len(f.Tokens) && !f.At(end).Closes() && !f.Is(end-1, ";") {
		if f.StartsLine(end) && f.At(end).Indent <= f.At(i).Indent && !f.Is(end, ">", "|", "&") {
			break
		}
		end = f.Skip(end)
	}
	return syntax.Span{From: i, To: end}
}
