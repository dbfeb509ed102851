package inline

import (
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

const prompt = ">>>"

// pythonSlots finds the docstring of the module and of each class and function, or the place where it would stand.
func pythonSlots(source string) []slot {
	type scope struct {
		indent int
		name   string
	}
	tokens := lexer.Scan(lexer.Python, source)
	keys := counter{}
	slots := []slot{docstringSlot(source, tokens, 0, "", keys)}
	open := []scope{{indent: -1}}
	isOverload := false
	for at := 0; at < len(tokens); at = tokens.Skip(at) {
		indent := tokens[at].Indent
		if indent < 0 || tokens.Is(at-1, "\\") {
			continue
		}
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		isOverload = isOverload || tokens.Is(at, "@") && (tokens.Is(at+1, "overload") || tokens.Is(at+3, "overload"))
		if tokens.Is(at, "async") {
			at++
		}
		if !tokens.Is(at, "def", "class") {
			continue
		}
		name := qualify(open[len(open)-1].name, tokens.At(at+1).Text)
		open = append(open, scope{indent: indent, name: name})
		for at < len(tokens) && !tokens.Is(at, ":") {
			at = tokens.Skip(at)
		}
		// An overload has the name of the function that follows, which replaces it.
		if !isOverload && at+1 < len(tokens) {
			slots = append(slots, docstringSlot(source, tokens, at+1, name, keys))
		}
		isOverload = false
	}
	return slots
}

// docstringSlot looks at the first token of a body.
func docstringSlot(source string, tokens lexer.Tokens, first int, owner string, keys counter) slot {
	s := slot{kind: documentationSlot, key: keys.key(owner), owner: owner, filler: `""`}
	if first == len(tokens) {
		s.Range = lexer.Range{Start: len(source), End: len(source)}
		s.before = "\n"
		return s
	}
	token := tokens[first]
	s.indent = indentAt(source, token.Start)
	standsAlone := first+1 == len(tokens) || tokens[first+1].Indent >= 0 || tokens.Is(first+1, ";")
	if token.Kind == lexer.String && standsAlone {
		s.Range = token.Range
		// An f-string or bytes in this place is no docstring, and its examples do not run.
		if prefix := token.Text[:strings.IndexAny(token.Text, "\"'`")]; !strings.ContainsAny(prefix, "fFbB") {
			s.tests = doctests(token.Content())
		}
		return s
	}
	s.Range = lexer.Range{Start: token.Start, End: token.Start}
	s.after = "\n" + s.indent
	if token.Indent < 0 {
		s.after = "; "
	}
	return s
}

// doctests lists the examples in a text, each as its code, a NUL and its expected output.
func doctests(text string) []string {
	var examples, code, output []string
	indent := ""
	finish := func() {
		if len(code) > 0 {
			examples = append(examples, strings.Join(code, "\n")+"\x00"+strings.Join(output, "\n"))
		}
		code = nil
		output = nil
	}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		words := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(words, prompt):
			finish()
			indent = indentOf(line)
			code = []string{words}
		case words == "":
			finish()
		case len(code) == 0:
		case len(output) == 0 && strings.HasPrefix(words, "..."):
			code = append(code, words)
		default:
			output = append(output, strings.TrimPrefix(line, indent))
		}
	}
	finish()
	return examples
}
