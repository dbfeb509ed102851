package shortcuts

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// source is one version of a file, with its tests.
type source struct {
	*syntax.File
	tests []test
}

func parse(name, content string, role syntax.Role) *source {
	s := &source{File: syntax.Parse(name, content, role)}
	s.tests = s.findTests()
	return s
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// hitAt makes a hit that belongs to the function around a token.
func (s *source) hitAt(i int, code, why string) hit {
	h := hit{path: s.Path, line: s.At(i).Line, code: code, why: why}
	if f := s.Named(i); f != nil {
		h.owner = f.Name
	}
	return h
}

// hitsOnTokens makes a rule of a question about one token. ask returns why the token's line looks wrong, or "".
func hitsOnTokens(ask func(s *source, i int) string) func(*source) []hit {
	return func(s *source) []hit {
		var hits []hit
		for i := range s.Tokens {
			why := ask(s, i)
			if why == "" {
				continue
			}
			h := s.hitAt(i, s.Text(s.LineAround(i)), why)
			if len(hits) == 0 || hits[len(hits)-1].line != h.line {
				hits = append(hits, h)
			}
		}
		return hits
	}
}

// hitsOnFunctions is hitsOnTokens for the product's named functions.
func hitsOnFunctions(ask func(s *source, f *syntax.Function) string) func(*source) []hit {
	return func(s *source) []hit {
		var hits []hit
		for _, f := range s.Functions {
			if f.Name == "" || !s.InProduct(f.At) {
				continue
			}
			if why := ask(s, f); why != "" {
				hits = append(hits, hit{path: s.Path, line: s.At(f.At).Line, code: s.Text(s.Statements(f)), owner: f.Name, why: why})
			}
		}
		return hits
	}
}

// blockAfter returns the body of the statement whose keyword is at i. It is empty if there is none.
func (s *source) blockAfter(i int) (body syntax.Span, found bool) {
	if s.Language == lexer.Python {
		body = s.IndentedBlock(i)
		return body, body.Length() > 0
	}
	brace := s.BraceAfter(i)
	return s.Inside(brace), brace >= 0
}

// returnsConstant reports whether a block does nothing but return what is written out in it.
func (s *source) returnsConstant(block syntax.Span) bool {
	return s.Is(block.From, "return") && s.OnlyConstants(syntax.Span{From: block.From + 1, To: block.To})
}

// withoutComment cuts the comment off a line of a settings file.
func withoutComment(line string) string {
	for _, mark := range []string{"#", "//", "/*", "<!--"} {
		if at := strings.Index(" "+strings.ReplaceAll(line, "\t", " "), " "+mark); at >= 0 {
			line = line[:at]
		}
	}
	return line
}
