package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// Select runs only the integration tests in some files. Unit tests share a binary, and are always run whole.
func (cargo) Select(project Project, command string) (Selection, bool) {
	if slices.ContainsFunc(testMembers(project.Dir, command, 0), member.changesDir) {
		return Selection{}, false
	}
	isOwn := func(args []string) bool { return isProgram(args, "cargo") && slices.Contains(args, "test") }
	return composeSelection(project, command, isOwn, func(m member, targets, names []string) string {
		args := m.call.Args()
		stems := cargoTestTargets(project, targets, containsAnyWord(args, "--workspace", "--all"))
		if stems == nil || choosesCargoTargets(args) {
			return m.text
		}
		var options []string
		for _, stem := range stems {
			options = append(options, "--test", stem)
		}
		narrowed := member{text: insertAfter(m.text, m.call[slices.Index(args, "test")], options...)}
		// Filters add up, so names can narrow only a call that has none.
		hasFilter := len(Step{Args: args}.operands()) > 1 || slices.Contains(args, "--")
		if len(names) == 0 || hasFilter || slices.ContainsFunc(names, func(name string) bool { return !rustPath().MatchString(name) }) {
			return narrowed.text
		}
		return narrowed.with(append([]string{"--", "--exact"}, names...)...)
	})
}

var (
	rustPath         = text.Pattern(`^\w+(::\w+)*$`)
	cargoListsTests  = text.Pattern(`(?m)^\s*(\[\[test\]\]|autotests\s*=)`)
	cargoLeavesParts = text.Pattern(`(?m)^\s*(default-members|exclude)\s*=`)
)

func choosesCargoTargets(args []string) bool {
	return containsAnyWord(args, "--lib", "--bin", "--bins", "--test", "--tests", "--doc", "--example", "--examples", "--bench", "--benches",
		"--all-targets", "-p", "--package", "--exclude", "--manifest-path")
}

// cargoTestTargets names the targets that Cargo makes of the files. It returns nil unless each file is a target
// of its own, in a package that the call tests.
func cargoTestTargets(project Project, files []string, wholeWorkspace bool) []string {
	root := project.sourceText("Cargo.toml")
	testsMembers := strings.Contains(root, "[workspace]") && !cargoLeavesParts().MatchString(root) &&
		(wholeWorkspace || !strings.Contains(root, "[package]"))
	var stems []string
	for _, file := range files {
		pkg := path.Dir(path.Dir(file))
		manifest := project.sourceText(path.Join(pkg, "Cargo.toml"))
		isMember := testsMembers && !strings.Contains(manifest, "[workspace]")
		isTarget := path.Base(path.Dir(file)) == "tests" && path.Ext(file) == ".rs" && strings.Contains(manifest, "[package]")
		if !isTarget || cargoListsTests().MatchString(manifest) || pkg != "." && !isMember {
			return nil
		}
		stems = union(stems, []string{stemOf(file)})
	}
	if len(stems) == 0 || isUsedByOtherTests(project, files, anyOf(`\bmod `, stems, `;`)+"|"+anyOf(`["/]`, stems, `\.rs"`)) {
		return nil
	}
	return stems
}
