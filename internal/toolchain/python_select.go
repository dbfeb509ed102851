package toolchain

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// The variables that tell the hooks which tests to keep, one to a line. Files given as arguments would not do:
// they override what the project ignores, and under unittest they change the tests' ids.
const (
	testFilesVariable = "ZL_TEST_FILES"
	testNamesVariable = "ZL_TEST_NAMES"
)

// Select knows pytest and unittest, with whatever options and folders the project gives them, also behind scripts and tox.
func (python) Select(project Project, command string) (Selection, bool) {
	members := testMembers(project.Dir, command, 0)
	withVariables := func(variables string) (string, bool) {
		return selectionFrom(project.Dir, members, func(m member) (string, bool) {
			return variables + " " + m.text, runsOnlyPythonTests(project.Dir, m)
		})
	}
	files := listVariable(testFilesVariable, filesPlaceholder)
	template, ok := withVariables(files)
	if !ok {
		return Selection{}, false
	}
	byName := func(names []string) string {
		plain := make([]string, len(names))
		for i, name := range names {
			plain[i], _, _ = strings.Cut(name, "[") // a test runs with all of its parameters
		}
		named, _ := withVariables(files + " " + listVariable(testNamesVariable, shell.Join(plain)))
		return named
	}
	return Selection{Template: template, ByName: byName, OnlyFilters: true}, true
}

func runsOnlyPythonTests(root string, m member) bool {
	runners := m.runners(root)
	return len(runners) > 0 && !slices.ContainsFunc(runners, func(step Step) bool {
		return pythonRunnerOf(step.Args) == "" && !isTox(step) || isIsolated(step.Args)
	})
}

func listVariable(name, words string) string { return name + `=$(printf '%s\n' ` + words + ")" }
