package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// testsOnlyMark opens a command of which only the tests are to run. The selected files follow, if any, and after -- the
// selected names. To the shell it means nothing. It is resolved when the command runs, since a variant may have other scripts.
const testsOnlyMark = ": tests-only"

// titleSeparator joins the titles of a test and of the groups around it.
const titleSeparator = " > "

// nodeSelection is the part of a command that is to run. Without files or names, that is every test.
type nodeSelection struct {
	TestsOnly bool     `json:"testsOnly"`
	Files     []string `json:"files"`
	Names     []string `json:"names"`
}

// selectNodeTests selects from a command that reaches a runner. The runner keeps the project's own flags and operands,
// and its hooks leave out the files that are not selected.
func selectNodeTests(project Project, command string, isRunner func(Step) bool) (Selection, bool) {
	if !slices.ContainsFunc(nodeSteps(project.Dir, ".", command), isRunner) {
		return Selection{}, false
	}
	const mark = testsOnlyMark + " " + filesPlaceholder
	selection := Selection{
		Template:          mark + " && " + command,
		All:               testsOnlyMark + " && " + command,
		AllFollowsHarness: true,
		OnlyFilters:       true,
	}
	selection.ByName = func(names []string) string {
		if !canSelectNames(names) {
			return selection.Template
		}
		return mark + " -- " + shell.Join(names) + " && " + command
	}
	return selection, true
}

// canSelectNames is false for a name that stands for a whole file, and for names that a command could not carry.
func canSelectNames(names []string) bool {
	const maxNames = 100
	return len(names) <= maxNames && !slices.ContainsFunc(names, func(name string) bool {
		return name == "" || Runnable(name) || containsAny(name, []string{filesPlaceholder, packagesPlaceholder, "\n", "\x00"})
	})
}

// takeNodeSelection removes the mark from a plan's command, and returns what it selects.
func takeNodeSelection(plan *Plan) nodeSelection {
	if !strings.HasPrefix(plan.Command, testsOnlyMark+" ") {
		return nodeSelection{}
	}
	calls, err := shell.Calls(plan.Command)
	if err != nil {
		return nodeSelection{} // the shell will name the fault
	}
	mark := calls[0]
	plan.Command = strings.TrimPrefix(plan.Command[mark[len(mark)-1].End:], " && ")
	selection := nodeSelection{TestsOnly: true}
	words := mark.Args()[2:]
	if at := slices.Index(words, "--"); at >= 0 {
		words, selection.Names = words[:at], words[at+1:]
	}
	for _, file := range words {
		selection.Files = append(selection.Files, path.Clean(file))
	}
	return selection
}

// namePattern matches the selected names, as runners join their titles. It is empty if no names are selected.
func (s nodeSelection) namePattern() string {
	var patterns []string
	for _, name := range s.Names {
		patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(name), titleSeparator, "(?: > | )")+`\s*$`)
	}
	return strings.Join(patterns, "|")
}

// titlePattern matches each title in the selected names, for node --test, which asks about one title at a time.
func (s nodeSelection) titlePattern() string {
	var patterns []string
	for _, name := range s.Names {
		titles := strings.Split(regexp.QuoteMeta(name), titleSeparator)
		for _, title := range titles {
			patterns = append(patterns, `(?:^|> )`+title+`(?:$| >)`)
		}
	}
	return strings.Join(patterns, "|")
}
