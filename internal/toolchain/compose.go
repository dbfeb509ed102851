package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
)

// composeSelection is the selection of a runner that takes names in place of paths. isOwn recognises its calls.
// narrow returns one of them for some test files and test names, or as it is if it cannot do that safely.
func composeSelection(
	project Project, command string, isOwn func(args []string) bool, narrow func(m member, targets, names []string) string,
) (Selection, bool) {
	members := testMembers(project.Dir, command, 0)
	join := func(change func(member) string) (string, bool) {
		return selectionFrom(project.Dir, members, func(m member) (string, bool) {
			if !isOwn(m.call.Args()) {
				return "", false
			}
			return change(m), true
		})
	}
	template, ok := join(func(m member) string { return m.text + " " + filesPlaceholder })
	if !ok {
		return Selection{}, false
	}
	compose := func(targets, names []string) string {
		composed, _ := join(func(m member) string { return narrow(m, targets, names) })
		return composed
	}
	return Selection{Template: template, Compose: compose}, true
}

// with returns the member's text with arguments added at its end.
func (m member) with(args ...string) string { return m.text + " " + shell.Join(args) }

var (
	declaredClass = text.Pattern(`(?m)^\s{0,4}(?:(?:public|internal|final|sealed|abstract|open|partial|readonly) )*class (\w+)`)
	plainName     = text.Pattern(`^\w+$`)
)

// classesOf lists the classes of test files, in a language that names a file after its class.
// It returns nil if a test in another file might inherit or use one of them.
func classesOf(project Project, targets []string) []string {
	var classes []string
	for _, target := range targets {
		if !plainName().MatchString(stemOf(target)) {
			return nil
		}
		classes = union(classes, []string{stemOf(target)})
		for _, found := range declaredClass().FindAllStringSubmatch(project.sourceText(target), -1) {
			isNested := Language(target) != "C#" && strings.HasPrefix(strings.TrimLeft(found[0], "\r\n"), " ")
			if !isNested {
				classes = union(classes, found[1:])
			}
		}
	}
	if len(classes) == 0 || isUsedByOtherTests(project, targets, anyOf(`\b`, classes, `\b`)) {
		return nil
	}
	return classes
}

// isUsedByOtherTests reports whether test code of the targets' language, outside them, matches a pattern.
func isUsedByOtherTests(project Project, targets []string, pattern string) bool {
	use := regexp.MustCompile(pattern)
	for _, file := range project.Files {
		isOther := Language(file.Path) == Language(targets[0]) && BelongsToTests(file.Path) && !slices.Contains(targets, file.Path)
		if isOther && use.MatchString(project.sourceText(file.Path)) {
			return true
		}
	}
	return false
}

// anyOf returns a regular expression for one of the words, between two others.
func anyOf(before string, words []string, after string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = regexp.QuoteMeta(strings.ToValidUTF8(word, ""))
	}
	return before + "(" + strings.Join(quoted, "|") + ")" + after
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func isProgram(args []string, programs ...string) bool {
	return len(args) > 0 && slices.Contains(programs, shell.Program(args[0]))
}

// containsAnyWord reports whether one of the words is among args, alone or before "=".
func containsAnyWord(args []string, words ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(words, name)
	})
}

func containsAll(s string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(s, part) })
}
