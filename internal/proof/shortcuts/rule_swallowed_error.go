package shortcuts

import (
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

func swallowedErrorRule() rule {
	return rule{
		name:     "swallowed-error",
		remedy:   "handle the error or pass it on, or say in a comment why it does not matter",
		inSource: hitsOnTokens(swallowsError),
	}
}

func swallowsError(s *source, i int) string {
	handler, found := s.blanketHandlerAt(i)
	switch {
	case !found || explains(s.CommentsIn(handler)):
		return ""
	case s.InProduct(i):
		return "every error is dropped here, so a failure looks like a success"
	case s.InTest(i) && s.Is(i, "except", "catch") && s.guardsAssertion(i):
		return "a failed assertion is caught and dropped, so the test cannot fail"
	}
	return ""
}

// explains takes a comment of some length for a reason.
func explains(comment string) bool {
	const fewestWords = 5 // with its mark
	return len(strings.Fields(comment)) >= fewestWords && !unfinishedComment().MatchString(comment)
}

// blanketHandlerAt returns a handler that takes any error and does nothing about it.
func (s *source) blanketHandlerAt(i int) (handler syntax.Span, found bool) {
	switch {
	case s.Language == lexer.Python && s.Is(i, "except"):
		handler = s.IndentedBlock(i)
		header := syntax.Span{From: i, To: handler.From}
		takesAll := s.Is(i+1, ":") || s.Has(header, "Exception", "BaseException", "AssertionError")
		// A function that answers yes or no may mean the error as its no.
		isAnswer := s.Has(handler, "True", "False")
		return handler, takesAll && !isAnswer && (s.doesNothing(handler) || s.Text(handler) == "continue")
	case s.Language == lexer.Python && s.Reads(i, "suppress", "("):
		return s.LineAround(i), s.Has(s.Inside(i+1), "Exception", "BaseException")
	case s.Is(i, "catch") && s.IsMember(i):
		return s.Inside(i + 1), emptyCallback().MatchString(s.Text(s.Inside(i + 1)))
	case s.Is(i, "catch") && s.Is(i-1, "}"):
		handler, found = s.blockAfter(i)
		header := syntax.Span{From: i, To: handler.From}
		takesAll := s.Language != lexer.Java || s.Has(header, "Exception", "RuntimeException", "Throwable", "AssertionError")
		return handler, found && takesAll && handler.Length() == 0 && !s.Has(header, "ignored", "expected")
	case s.Language == lexer.Go && s.Reads(i, "err", "!=", "nil", "{"):
		handler = s.Inside(i + 3)
		return handler, !s.Is(i-1, "&&") && (handler.Length() == 0 && !s.Is(handler.To+1, "else") || s.returnsNoError(handler))
	case s.Language == lexer.Go && s.Reads(i, "_", "=", "err"):
		return s.LineAround(i), s.StartsLine(i) && !s.Is(i+3, ".")
	case s.Language == lexer.Rust && s.Reads(i, "Err", "(", "_", ")", "=>"):
		return s.Inside(i + 5), s.At(i+5).Opens() && s.Inside(i+5).Length() == 0
	}
	return syntax.Span{}, false
}

var emptyCallback = text.Pattern(`^(\( (\w+ )?\)|\w+) => \{ \}$`)

// returnsNoError recognises a Go handler that only returns nil in the place of its function's error.
func (s *source) returnsNoError(handler syntax.Span) bool {
	f := s.Around(handler.From)
	return f != nil && f.Name != "" && s.Has(f.Results, "error") && s.returnsConstant(handler) && s.Is(handler.To-1, "nil")
}

// guardsAssertion reports whether the try before a handler holds an assertion.
func (s *source) guardsAssertion(handler int) bool {
	const longestTry = 400
	for i := handler - 1; i >= max(handler-longestTry, 0) && !s.Is(i, "try"); i-- {
		if strings.HasPrefix(s.Word(i), "assert") || s.Is(i, "expect") {
			return true
		}
	}
	return false
}
