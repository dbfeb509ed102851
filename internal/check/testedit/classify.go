package testedit

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// classify says what a statement is. An import or a group of declarations gives one unit for each name.
func (d *document) classify(statement lexer.Range) []unit {
	code := lexer.Range{Start: d.afterAnnotations(statement.Start, statement.End), End: statement.End}
	annotations := lexer.Range{Start: statement.Start, End: code.Start}
	if code.Start >= code.End {
		return []unit{{}}
	}
	if imports := d.imports(code); len(imports) > 0 {
		return imports
	}
	switch d.language {
	case lexer.Go:
		return d.classifyGo(code)
	case lexer.Python:
		return []unit{d.classifyPython(annotations, code)}
	case lexer.JavaScript:
		return []unit{d.classifyJavaScript(code)}
	case lexer.Ruby:
		return []unit{d.classifyRuby(code)}
	}
	return []unit{d.classifyAnnotated(annotations, code)}
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func isHookName(name string) bool {
	return hasPrefix(strings.ToLower(name), "setup", "teardown", "asyncsetup", "pytest", "__", "load_tests", "collect_ignore")
}

func (d *document) classifyGo(code lexer.Range) []unit {
	t := d.tokens
	at := code.Start + 1
	switch {
	case t.Is(code.Start, "package"):
		return []unit{{role: importRole, name: "package", origin: t.At(at).Text}}
	case t.Is(code.Start, "func"):
		if t.Is(at, "(") {
			at = t.Skip(at)
		}
		name := t.At(at).Text
		switch {
		case name == "init" || name == "TestMain" || isHookName(name):
			return []unit{{name: name}}
		case hasPrefix(name, "Test", "Example", "Fuzz", "Benchmark"):
			return []unit{{role: testRole, name: name}}
		}
		return []unit{{role: helperRole, name: name}}
	case t[code.Start].Parent >= 0 && !t.Is(code.Start, "_"):
		return []unit{{role: helperRole, name: t[code.Start].Text}}
	case !t.Is(code.Start, "var", "const", "type") || t.Is(at, "_"):
		return []unit{{}}
	case t.Is(at, "("):
		return []unit{{role: groupRole, name: t[code.Start].Text, body: d.inside(at)}}
	}
	return []unit{{role: helperRole, name: t.At(at).Text}}
}

func (d *document) classifyPython(annotations, code lexer.Range) unit {
	t := d.tokens
	at := code.Start
	if t.Is(at, "async") {
		at++
	}
	name := t.At(at + 1).Text
	switch {
	case t.Is(at, "class") && (strings.Contains(name, "Test") || d.definesTests(code)):
		return unit{role: groupRole, name: name, body: d.block(code)}
	case t.Is(at, "def") && (isHookName(name) || d.mentions(annotations, "autouse")):
		return unit{name: name}
	case t.Is(at, "def") && strings.HasPrefix(name, "test") && !d.mentions(annotations, "fixture"):
		return unit{role: testRole, name: name}
	case t.Is(at, "def", "class"):
		return unit{role: helperRole, name: name}
	case t.At(at).Kind == lexer.Word && t.Is(at+1, "=", ":") && !t.Is(at, "try") && !isHookName(t[at].Text):
		return unit{role: helperRole, name: t[at].Text}
	}
	return unit{}
}

func (d *document) definesTests(code lexer.Range) bool {
	for at := code.Start; at+1 < code.End; at++ {
		if d.tokens.Is(at, "def") && strings.HasPrefix(d.tokens[at+1].Text, "test") {
			return true
		}
	}
	return false
}

var (
	groupCalls = []string{"describe", "xdescribe", "fdescribe", "context", "xcontext", "suite", "feature", "shared_examples"}
	testCalls  = []string{"it", "xit", "fit", "test", "xtest", "specify", "xspecify", "scenario", "example"}
)

func (d *document) classifyJavaScript(code lexer.Range) unit {
	t := d.tokens
	at := code.Start
	for t.Is(at, "await", "void", "export", "default", "async", "declare") {
		at++
	}
	if u, ok := d.testCall(at, code.End); ok {
		return u
	}
	if t.Is(at, "function", "class", "const", "let", "var", "type", "interface", "enum") && t.At(at+1).Kind == lexer.Word {
		// A function that declares tests is searched like a loop that does.
		if body, ok := d.blockWithTests(code); ok {
			return unit{role: groupRole, name: t[at+1].Text, body: body}
		}
		return unit{role: helperRole, name: t[at+1].Text}
	}
	if body, ok := d.blockWithTests(code); ok {
		return unit{role: groupRole, body: body}
	}
	return unit{}
}

// testCall reads a chain such as it.each(table)("title", body).
func (d *document) testCall(at, end int) (unit, bool) {
	t := d.tokens
	if t.Is(at, "Deno", "t") && t.Is(at+1, ".") {
		at += 2
	}
	callee := d.unaliased(t.At(at).Text)
	isGroup := slices.Contains(groupCalls, callee) || callee == "test" && t.Is(at+2, "describe")
	if !isGroup && !slices.Contains(testCalls, callee) || hasPrefix(t.At(at+2).Text, "before", "after", "use", "extend") {
		return unit{}, false
	}
	arguments := -1
	for at++; at < end && !t.Is(at, ";", ",", "="); at = t.Skip(at) {
		// A later call with a number, such as a timeout, does not hold the test.
		if t.Is(at, "(") && (arguments < 0 || t.At(at+1).Kind != lexer.Number) {
			arguments = at
		}
	}
	if arguments < 0 {
		return unit{}, false
	}
	u := unit{role: testRole, name: t.At(arguments + 1).Content(), title: arguments + 1}
	if !isGroup {
		return u, true
	}
	u.role = groupRole
	inside := d.inside(arguments)
	for at := inside.Start; at < inside.End; at = t.Skip(at) {
		if t.Is(at, "{") && t.Is(at-1, "=>", ")") {
			u.body = d.inside(at)
		}
	}
	return u, true
}

// unaliased returns what a name stands for after a line such as `const onUnix = isWindows ? test.skip : test`.
func (d *document) unaliased(name string) string {
	t := d.tokens
	for _, declaration := range d.helpers[name] {
		value := d.find(declaration.Range, "=") + 1
		if declaration.role != helperRole || value == 0 || d.mentions(declaration.Range, "=>", "function") {
			continue
		}
		for at := value; at < declaration.End; at = t.Skip(at) {
			isResult := at == value || t.Is(at-1, "?", ":")
			if isResult && !t.Is(at+1, "(") && (t.Is(at, testCalls...) || t.Is(at, groupCalls...)) {
				return t[at].Text
			}
		}
	}
	return name
}

// blockWithTests finds the block of a loop or a condition in which tests are declared.
func (d *document) blockWithTests(code lexer.Range) (lexer.Range, bool) {
	t := d.tokens
	for at := code.Start; at < code.End; at++ {
		isCall := (t.Is(at, testCalls...) || t.Is(at, groupCalls...)) && !t.Is(at-1, ".") && t.Is(at+1, "(") && t.Is(at+3, ",", "+")
		if parent := t[at].Parent; isCall && parent >= code.Start && t.Is(parent, "{") {
			return d.inside(parent), true
		}
	}
	return lexer.Range{}, false
}

func (d *document) classifyRuby(code lexer.Range) unit {
	t := d.tokens
	at := code.Start
	if t.Is(at, "RSpec") {
		at += 2
	}
	argument := at + 1
	if t.Is(argument, "(") {
		argument++
	}
	name := t.At(argument).Content()
	switch {
	case t.Is(at, groupCalls...), t.Is(at, "class", "module"):
		return unit{role: groupRole, name: name, title: argument, body: d.block(code)}
	case t.Is(at, testCalls...):
		return unit{role: testRole, name: name, title: argument}
	case t.Is(at, "def") && strings.HasPrefix(name, "test_"):
		return unit{role: testRole, name: name}
	case t.Is(at, "def") && !isHookName(name):
		return unit{role: helperRole, name: name}
	case t.Is(at, "let") && name == ":":
		return unit{role: helperRole, name: t.At(argument + 1).Text}
	case t.Is(at+1, "="):
		return unit{role: helperRole, name: t[at].Text}
	}
	return unit{}
}

// classifyAnnotated reads Rust, Java, Kotlin, C# and PHP, where an annotation marks a test.
func (d *document) classifyAnnotated(annotations, code lexer.Range) unit {
	t := d.tokens
	head := code
	if end := d.find(code, "(", "{", "=", ";", "=>"); end >= 0 {
		head.End = end
	}
	if keyword := d.find(head, "class", "namespace", "mod", "object", "impl"); keyword >= 0 {
		return unit{role: groupRole, name: t.At(keyword + 1).Text, body: d.block(code)}
	}
	name := t.At(head.End - 1).Content()
	if keyword := d.find(head, "fn", "struct", "enum", "val", "var"); keyword >= 0 {
		name = t.At(keyword + 1).Text
	} else if colon := d.find(head, ":"); colon >= 0 {
		name = t.At(colon - 1).Text
	}
	marks := strings.Join(t[annotations.Start:annotations.End].Texts(), " ")
	isFunction := t.Is(head.End, "(") && head.End > head.Start+1
	switch {
	case containsAny(marks, "Before", "After", "SetUp", "TearDown", "Initialize", "Cleanup", "Rule", "ctor"), isHookName(name):
		return unit{name: name}
	case isFunction && containsAny(strings.ReplaceAll(marks, "cfg ( test )", ""), "Test", "test", "Fact", "Theory"):
		return unit{role: testRole, name: name}
	case isFunction && strings.HasPrefix(name, "test") && d.language != lexer.Rust:
		return unit{role: testRole, name: name}
	case head.End > head.Start+1 && t.At(head.End-1).Kind != lexer.Punct:
		return unit{role: helperRole, name: name}
	}
	return unit{}
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
