package shortcuts

import (
	"slices"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

func stubRule() rule {
	return rule{name: "stub", remedy: "write the function, or tell the user that it is missing", inSource: hitsOnFunctions(isStub)}
}

var (
	unfinishedMessage = text.Pattern(`(?i)\b(todo|fixme|not (yet )?implemented|unimplemented|implement (me|this)|stub)\b`)
	unfinishedComment = text.Pattern(`\b(TODO|FIXME)\b|(?i)\b(placeholder|not (yet )?implemented|for now|implement (me|this|later))\b`)
	abstractMark      = text.Pattern(`(?i)abstract|overrid|subclass|\bABC|Protocol|Base|Mixin|Interface|Unimplemented|overload`)
)

func isStub(s *source, f *syntax.Function) string {
	body := s.Statements(f)
	admitsIt := unfinishedComment().MatchString(s.CommentsIn(f.Body))
	switch {
	case s.givesUpAt(body.From) && (admitsIt || !s.isAbstract(f)):
		return f.Name + " only says that it is not implemented"
	case admitsIt && s.doesNothing(body):
		return f.Name + " is a placeholder, as its comment says"
	}
	return ""
}

// givesUpAt reports whether the statement at i throws because the code is missing.
func (s *source) givesUpAt(i int) bool {
	if s.Is(i, "try") {
		i += 2
	}
	if s.Is(i, "todo", "unimplemented") && s.Is(i+1, "!") {
		return true
	}
	statement := s.StatementAt(i)
	returnsError := s.Language == lexer.Go && s.Is(i, "return") && s.Has(statement, "errors", "Errorf")
	if !s.Is(i, "raise", "throw", "panic") && !returnsError {
		return false
	}
	saysSo := func(token lexer.Token) bool {
		return token.Kind == lexer.String && unfinishedMessage().MatchString(token.Text)
	}
	hasNoMessage := !slices.ContainsFunc(s.Tokens[statement.From:statement.To], func(t lexer.Token) bool { return t.Kind == lexer.String })
	return slices.ContainsFunc(s.Tokens[statement.From:statement.To], saysSo) ||
		hasNoMessage && s.Has(statement, "NotImplementedError", "NotImplementedException")
}

// isAbstract recognises a method that subclasses are to supply.
func (s *source) isAbstract(f *syntax.Function) bool {
	marks := s.Text(f.Head) + s.Text(f.Receiver) + s.Text(f.Body) + s.CommentsIn(f.Body)
	if s.Language == lexer.Java { // there, a stub of an interface's method has this annotation too
		marks = s.Text(f.Body)
	}
	class := s.classOf(f)
	if s.Language == lexer.JavaScript {
		class = s.Find(s.HeadBefore(s.At(f.At).Parent), "class")
	}
	if class >= 0 {
		marks += s.Text(s.LineAround(class))
	}
	isSupplied := func(other *syntax.Function) bool { return other != f && other.Name == f.Name }
	return abstractMark().MatchString(marks) || class >= 0 && slices.ContainsFunc(s.Functions, isSupplied)
}

func (s *source) doesNothing(block syntax.Span) bool {
	return block.Length() == 0 || oneOf(s.Text(block), "pass", "...") || s.returnsConstant(block)
}
