// Package guards tells from texts whether a change to code may decide which tests run: through the condition of a skip,
// a condition or a list by which tests are declared, or a call to the test runner. Only then is the base worth running.
//
// It reads lines and indentation, and errs towards yes.
package guards

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/check/rename"
	"github.com/zl/zl/internal/text"
)

var (
	word      = text.Pattern(`[\p{L}_$][\p{L}\p{N}_$]*`)
	call      = text.Pattern(`([\w$]+)(?:\.[\w$]+)*\(`)
	literal   = text.Pattern(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`")
	skip      = text.Pattern(`(?i)skip|xfail|todo|pending|assume|runIf|ignore|disabled|\bx(?:it|test|describe)\b`)
	condition = text.Pattern(`^(?:\} *)?(?:else +)?(?:if|elif|unless|switch|case)\b`)
	declares  = text.Pattern(`^(?:(?:it|test|describe|context|suite)(?:\.\w+)*\(|(?:async +)?def test|class Test|\w+\.Run\(|@pytest)`)
	listed    = text.Pattern(`(?:parametrize\(.*["'\])], *|params=|\.each\(|\.for\(|\brange +|\bof +)(?:[\w.]+\()?([\w$.]+)|` +
		`([\w$.]+)\)?\.forEach\(`)
	runner   = text.Pattern(`\bpytest\b|SkipTest|skipTest|\.Skip(?:f|Now)?\(|\.skip\(|"-?test\.\w+|__test__|node:test|\bvitest\b|"testing"`)
	declared = text.Pattern(`^(?:(?:export|default|async|const|let|var|def|class|func|function|type|pub|fn|static) +)*` +
		`(?:\([^)]*\) *)?(?:module\.)?(?:exports\.)?([\w$]+)`)
)

// Code is a change to code, as far as the guards of tests can see it.
type Code struct {
	// changed holds the names whose declarations changed, or use one that did. nearby holds all that the changed files declare.
	changed map[string]bool
	nearby  map[string]bool
	// CallsRunner says that the change adds code which speaks to a test runner, and so may stop any test.
	CallsRunner bool
}

// Read looks at the changed source and settings files.
func Read(files []rename.File) Code {
	c := Code{changed: map[string]bool{}, nearby: map[string]bool{}}
	unchanged := map[string]string{}
	for _, file := range files {
		if lexer.LanguageOf(file.Path) == lexer.Unknown {
			c.addSettings(file)
			continue
		}
		c.CallsRunner = c.CallsRunner || len(runner().FindAllString(file.New, -1)) > len(runner().FindAllString(file.Old, -1))
		before := declarations(file.Old)
		after := declarations(file.New)
		for name, body := range before {
			c.nearby[name] = true
			if after[name] == body {
				unchanged[name] += body
			} else {
				c.changed[name] = true
			}
		}
		for name := range after {
			c.nearby[name] = true
		}
	}
	c.addUsers(unchanged)
	return c
}

func (c Code) addSettings(file rename.File) {
	for _, edit := range text.Compare(file.Old, file.New) {
		if edit.Op == ' ' {
			continue
		}
		for _, w := range word().FindAllString(edit.Text, -1) {
			c.nearby[w] = true
		}
	}
}

func (c Code) addUsers(unchanged map[string]string) {
	var users []string
	for name, body := range unchanged {
		if slices.ContainsFunc(word().FindAllString(body, -1), func(w string) bool { return c.changed[w] }) {
			users = append(users, name)
		}
	}
	for _, name := range users {
		c.changed[name] = true
	}
}

// declarations returns the text of each name that a source declares at its top, or in a group or an object there.
func declarations(source string) map[string]string {
	bodies := map[string]string{}
	var top, member string
	isGroup := false
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		name := ""
		if found := declared().FindStringSubmatch(trimmed); found != nil {
			name = found[1]
		}
		switch {
		case trimmed == "":
			continue
		case line[0] != ' ' && line[0] != '\t':
			top = name
			member = ""
			isGroup = name == "const" || name == "var" || name == "module" || strings.HasSuffix(trimmed, "= {")
		case isGroup && name != "":
			member = name
		}
		for _, owner := range []string{top, member} {
			if owner != "" && !isKeyword(owner) {
				bodies[owner] += trimmed + "\n"
			}
		}
	}
	return bodies
}

func isKeyword(w string) bool {
	return slices.Contains(strings.Fields("if else elif for in of not and or import from package const var let def class func function "+
		"async return try except with true false True False None nil null module require"), w)
}

// Empty reports whether the change has nothing that a guard could depend on.
func (c Code) Empty() bool { return len(c.nearby) == 0 && !c.CallsRunner }

// MaySkip reports whether the change may be why a test of this file is skipped.
func (c Code) MaySkip(source string) bool {
	lines := codeLines(source)
	var guards []string
	for i, line := range lines {
		if !skip().MatchString(line) {
			continue
		}
		guards = append(guards, line)
		if strings.HasSuffix(line, "(") && i+1 < len(lines) {
			guards = append(guards, lines[i+1])
		}
		for _, above := range lines[max(i-2, 0):i] {
			if condition().MatchString(above) {
				guards = append(guards, above)
			}
		}
	}
	if len(guards) == 0 { // it was decided elsewhere
		return true
	}
	guard := withDefinitions(strings.Join(guards, "\n"), lines)
	for _, found := range call().FindAllStringSubmatch(guard, -1) {
		if !asksOnlyThePlatform(found[1]) {
			return true
		}
	}
	return mentions(guard, c.nearby)
}

// asksOnlyThePlatform knows the receivers and functions that cannot lead into the project's code.
func asksOnlyThePlatform(root string) bool {
	known := "sys os platform shutil pytest mark unittest self hasattr len int str testing runtime exec flag t b f " +
		"process this it test describe suite context xit xtest xdescribe Number parseInt"
	return isKeyword(root) || skip().MatchString(root) || strings.HasPrefix(strings.ToLower(root), "test") ||
		slices.Contains(strings.Fields(known), root)
}

// MayDeclare reports whether the change touches a condition or a list by which this file declares tests.
func (c Code) MayDeclare(source string) bool {
	lines := codeLines(source)
	var guards []string
	for i, line := range lines {
		leadsToTest := slices.ContainsFunc(lines[i:min(i+3, len(lines))], declares().MatchString)
		if !leadsToTest {
			continue
		}
		if condition().MatchString(line) && declaresNext(line, lines[i+1:]) {
			guards = append(guards, line)
		}
		if found := listed().FindStringSubmatch(line); found != nil {
			guards = append(guards, found[1]+found[2])
		}
	}
	for _, line := range lines {
		if found := inlineCondition().FindStringSubmatch(line); found != nil {
			guards = append(guards, found[1])
		}
	}
	return len(guards) > 0 && mentions(withDefinitions(strings.Join(guards, "\n"), lines), c.changed)
}

var inlineCondition = text.Pattern(`^(if *\(.*\) *\{?|.*&&) *(?:it|test|describe)\(`)

// declaresNext tells a condition around a test from one that ends the test before it.
func declaresNext(line string, rest []string) bool {
	opensBlock := strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":") || strings.HasSuffix(line, ")")
	return opensBlock && len(rest) > 0 && declares().MatchString(rest[0])
}

// withDefinitions adds to a guard what the file assigns to the names in it.
func withDefinitions(guard string, lines []string) string {
	words := word().FindAllString(guard, -1)
	parts := []string{guard}
	for _, line := range lines {
		found := assignment().FindStringSubmatch(line)
		if found != nil && slices.Contains(words, found[1]) && !strings.Contains(found[2], "require(") && !strings.ContainsAny(found[2], "[{") {
			parts = append(parts, found[2])
		}
	}
	return strings.Join(parts, "\n")
}

var assignment = text.Pattern(`^(?:(?:const|let|var) +)?([\w$]+) *:?= *(.*)`)

func mentions(guard string, names map[string]bool) bool {
	return slices.ContainsFunc(word().FindAllString(guard, -1), func(w string) bool { return names[w] })
}

// codeLines returns the lines that are no comments, trimmed and with their strings emptied.
func codeLines(source string) []string {
	var lines []string
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
			continue
		}
		if strings.ContainsAny(line, "\"'`") {
			line = literal().ReplaceAllString(line, `""`)
		}
		lines = append(lines, line)
	}
	return lines
}

// Touches reports whether a text names anything that changed, which is far quicker to tell than MayDeclare.
func (c Code) Touches(source string) bool {
	for name := range c.changed {
		if strings.Contains(source, name) {
			return true
		}
	}
	return false
}
