package shortcuts

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

const longestID = 400

// test is a test, or in JavaScript a group of them.
type test struct {
	// title is its own name, and id has those of the groups or the class around it as well.
	title, id string
	at        int
	// marks holds its decorators, annotations or attributes; in JavaScript, all of its call before the function.
	marks syntax.Span
	// function is nil where JavaScript names a test's function, or gives none.
	function *syntax.Function
	isGroup  bool
	// isPending says that it has a title and nothing else.
	isPending bool
}

func (t test) String() string { return `"` + text.Clip(t.title, 60) + `"` }

func (s *source) findTests() []test {
	if s.Role != syntax.TestCode && len(s.InlineTests) == 0 {
		return nil
	}
	if s.Language == lexer.JavaScript {
		return s.scriptTests()
	}
	var tests []test
	for _, f := range s.Functions {
		if f.Outer != nil || !s.isTestFunction(f) {
			continue
		}
		t := test{title: f.Name, id: f.Name, at: f.At, marks: f.Head, function: f}
		class := s.classOf(f)
		if class >= 0 {
			t.id = s.Word(class+1) + " " + f.Name
		}
		tests = append(tests, t)
	}
	return tests
}

func (s *source) isTestFunction(f *syntax.Function) bool {
	switch s.Language {
	case lexer.Go:
		return strings.HasPrefix(f.Name, "Test") && strings.HasSuffix(s.Text(f.Parameters), "* testing . T")
	case lexer.Python:
		isCollected := strings.Contains(path.Base(s.Path), "test") && path.Base(s.Path) != "conftest.py"
		return isCollected && strings.HasPrefix(f.Name, "test") && !s.Has(f.Head, "fixture")
	case lexer.Java:
		return s.Has(f.Head, "@") && s.Has(f.Head, "Test", "ParameterizedTest", "RepeatedTest")
	}
	return rustTestAttribute().MatchString(s.Text(f.Head))
}

var rustTestAttribute = text.Pattern(`# \[ (\w+ :: )?(rs)?test\b`)

// classOf returns the keyword of the Python or Java class that a function is a method of, or -1.
func (s *source) classOf(f *syntax.Function) int {
	if s.Language == lexer.Java {
		brace := s.At(f.At).Parent
		return s.Find(s.HeadBefore(brace), "class", "enum", "interface", "record")
	}
	if s.Language != lexer.Python {
		return -1
	}
	indent := s.At(f.Head.From).Indent
	for i := f.Head.From - 1; i >= 0 && indent > 0; i-- {
		token := &s.Tokens[i]
		if token.Indent < 0 || token.Indent >= indent || token.Parent >= 0 || token.Closes() {
			continue
		}
		if token.Text == "class" {
			return i
		}
		break
	}
	return -1
}

var (
	scriptTestNames  = []string{"test", "it", "specify", "xit", "xtest", "xspecify", "fit"}
	scriptGroupNames = []string{"describe", "suite", "context", "xdescribe", "xcontext", "fdescribe"}
	scriptModifiers  = strings.Fields(`skip todo only each for concurrent sequential serial failing fails fixme skipIf runIf if describe`)
)

func (s *source) scriptTests() []test {
	callbacks := map[int]*syntax.Function{}
	for _, f := range s.Functions {
		callbacks[s.At(f.At).Parent] = f
	}
	var tests, open []test
	for i := range s.Tokens {
		t, isTest := s.scriptTestAt(i, callbacks)
		if !isTest {
			continue
		}
		open = slices.DeleteFunc(open, func(group test) bool { return !group.function.Body.Holds(i) })
		if len(open) > 0 {
			t.id = text.Clip(open[len(open)-1].id, longestID) + " " + t.title
		}
		if t.isGroup && t.function != nil {
			open = append(open, t)
		}
		tests = append(tests, t)
	}
	return tests
}

func (s *source) scriptTestAt(i int, callbacks map[int]*syntax.Function) (test, bool) {
	isGroup := s.Is(i, scriptGroupNames...)
	if !isGroup && !s.Is(i, scriptTestNames...) || s.IsMember(i) || s.Is(i-1, "function") || !s.InTest(i) {
		return test{}, false
	}
	open := i + 1
	for s.Is(open, ".") && s.Is(open+1, scriptModifiers...) {
		isGroup = isGroup || s.Is(open+1, "describe")
		takesArguments := s.Is(open+1, "each", "for", "skipIf", "runIf", "if")
		open += 2
		if takesArguments {
			open = s.Skip(open)
		}
	}
	if !s.Is(open, "(") {
		return test{}, false
	}
	arguments := s.Arguments(open)
	callback := callbacks[open]
	if len(arguments) == 0 || !s.IsString(open+1) && callback == nil {
		return test{}, false
	}
	t := test{title: s.Value(open + 1), at: i, marks: syntax.Span{From: i, To: s.Skip(open)}, function: callback, isGroup: isGroup}
	t.id = t.title
	t.isPending = len(arguments) == 1 && callback == nil && !isGroup
	if callback != nil {
		t.marks.To = callback.At
	}
	return t, true
}

// hitOn makes a hit that belongs to a test.
func (s *source) hitOn(t test, code, why string) hit {
	return hit{path: s.Path, line: s.At(t.at).Line, code: code, owner: t.id, why: why}
}

// contextOf returns the name of a test's first parameter: Go's t, or JavaScript's t or done.
func (s *source) contextOf(f *syntax.Function) string {
	if s.Language != lexer.Go && s.Language != lexer.JavaScript || f.Parameters.Length() == 0 {
		return ""
	}
	return s.Word(f.Parameters.From)
}
