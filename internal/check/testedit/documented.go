package testedit

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/check/inline"
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/text"
)

// addDocumented makes a test of each docstring or doc comment with examples. Its one token follows those of the code.
func (d *document) addDocumented(seen map[string]int) {
	line, counted := 1, 0
	for _, found := range inline.Documented(d.path, d.source) {
		if found.Start < counted {
			line, counted = 1, 0
		}
		line += strings.Count(d.source[counted:found.Start], "\n")
		counted = found.Start
		at := len(d.tokens)
		d.tokens = append(d.tokens, lexer.Token{
			Range:  found.Range,
			Kind:   lexer.Directive,
			Text:   d.source[found.Start:found.End],
			Line:   line,
			Pair:   -1,
			Parent: -1,
		})
		d.examples[at] = found.Examples
		name := found.Owner
		if name == "" {
			name = moduleName(d.path)
		}
		d.add(&unit{Range: lexer.Range{Start: at, End: at + 1}, role: testRole, name: name, doc: d}, seen)
	}
}

// moduleName is what a report calls the documentation of a whole file.
func moduleName(name string) string {
	switch path.Base(name) {
	case "lib.rs", "main.rs":
		return "crate"
	case "mod.rs", "__init__.py":
		return path.Base(path.Dir(name))
	}
	return stem(name)
}

func (u *unit) isDocumentation() bool { return u.doc.examples[u.Start] != nil }

// decoration matches what a report adds to the name of a documented item: its type parameters, its line or its number.
var decoration = text.Pattern(`<.*>| ?\(line \d+\)$| #\d+$`)

// documents reports whether a name ends with the last parts of what the unit documents: all of them, or just one.
func (u *unit) documents(reported string, whole bool) bool {
	name := u.name
	if !whole {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	reported = strings.ReplaceAll(decoration().ReplaceAllString(reported, ""), "::", ".")
	before, found := strings.CutSuffix(reported, name)
	return found && (before == "" || strings.ContainsAny(before[len(before)-1:], ". "))
}

// documentationFit tells apart the documented items of one name, and those from the Rust tests that are named after them.
func (u *unit) documentationFit(test Test, fit int) int {
	switch {
	case fit == 0, u.doc.language == lexer.Rust && strings.Contains(test.ID, "::") && !strings.Contains(test.ID, " - "):
		return 0
	case u.documents(test.ID, true), u.documents(test.Name, true):
		return fit + 2*len(u.name)
	}
	return fit
}

// exampleValues returns the old and the new expected value, if only one example differs, and only in that.
func (d difference) exampleValues(before, after []string) (was, now string) {
	hunks := lexer.Hunks(before, after[:min(len(before), len(after))])
	if len(hunks) != 1 || hunks[0].Old != hunks[0].New || hunks[0].Old.End != hunks[0].Old.Start+1 {
		return "", ""
	}
	oldCode, oldOutput, _ := strings.Cut(before[hunks[0].Old.Start], "\x00")
	newCode, newOutput, _ := strings.Cut(after[hunks[0].New.Start], "\x00")
	if oldCode == newCode {
		return wholeValue(text.Line(oldOutput), text.Line(newOutput))
	}
	if d.before.doc.language != lexer.Rust {
		return "", ""
	}
	return difference{before: parse(d.path, oldCode).whole(), after: parse(d.path, newCode).whole()}.values()
}
