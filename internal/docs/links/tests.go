package links

import (
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"
)

// declaration is the line on which a test is declared.
type declaration struct {
	line int
	test string
}

// Each of these captures a test's name.
const (
	goTest     = `func (Test\w*)\(`
	pythonTest = `(?:async )?def (test\w*)\(`
	// methodTest is any function of Java, Rust or Kotlin, where an annotation and not the name makes a test.
	methodTest     = `(?:(?:public|async|pub) )*(?:void|fn|fun) (\w+)\(`
	quote          = "[\"'`]"
	javaScriptTest = `(?:await )?(?:t\.)?(?:test|it|describe)(?:\.\w+)?\(\s*` + quote + `((?:\\.|[^\\\n])+?)` + quote + `\s*,`
)

var testDeclaration = text.Pattern(`^\s*(?:` + goTest + `|` + pythonTest + `|` + methodTest + `|` + javaScriptTest + `)`)

var unescaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\`", "`")
})

// mayDeclareNumberedTest is a quick test that spares most lines the regular expression.
func mayDeclareNumberedTest(line string) bool {
	if len(line) >= 200 || !strings.Contains(line, "est") || !strings.ContainsAny(line, digits) {
		return false
	}
	return strings.HasPrefix(line, "func Test") ||
		strings.Contains(line, "def test") ||
		strings.Contains(line, "void test") ||
		strings.Contains(line, "fn test")
}

// declaredTest returns the name of the test that a line declares, or "". rest is the file from that line on.
func declaredTest(line, rest string) string {
	const lookAhead = 500
	source := line
	if strings.HasSuffix(strings.TrimSpace(line), "(") { // a formatter has put the name on the next line
		source = rest[:min(len(line)+lookAhead, len(rest))]
	}
	groups := testDeclaration().FindStringSubmatch(source)
	if groups == nil {
		return ""
	}
	return unescaper().Replace(strings.Join(groups[1:], "")) // only one group has matched
}

// assignTests repeats each link of a test file for every test that it belongs to.
func assignTests(links []Link, tests []declaration, lines []string) []Link {
	var assigned []Link
	for _, link := range links {
		for _, test := range owners(link, tests, lines) {
			link.Test = test
			assigned = append(assigned, link)
		}
	}
	return slices.CompactFunc(assigned, same)
}

// owners names the tests that a mention belongs to: the one that it stands on or directly above, or else the one
// that it is in. A mention above them all belongs to all. One between them belongs to none, which is named "".
func owners(link Link, tests []declaration, lines []string) []string {
	if len(tests) == 0 {
		return []string{link.Path} // a script that is a test as a whole
	}
	next := slices.IndexFunc(tests, func(d declaration) bool { return d.line >= link.Line })
	if next >= 0 && onlyCommentsAndAnnotations(lines[link.Line-1:tests[next].line-1]) {
		return []string{tests[next].test}
	}
	if next == 0 {
		all := make([]string, len(tests))
		for i, d := range tests {
			all[i] = d.test
		}
		return all
	}
	previous := tests[len(tests)-1]
	if next > 0 {
		previous = tests[next-1]
	}
	if indentation(lines[link.Line-1]) > indentation(lines[previous.line-1]) {
		return []string{previous.test}
	}
	return []string{""}
}

func onlyCommentsAndAnnotations(lines []string) bool {
	for _, line := range lines {
		if strings.IndexAny(line[indentation(line):], "/#*@") != 0 {
			return false
		}
	}
	return true
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
