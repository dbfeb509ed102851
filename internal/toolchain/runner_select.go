package toolchain

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// member is one call of an && list.
type member struct {
	// text is the call as it was written, with the assignments in front of it.
	text string
	call shell.Call
}

// testMembers returns a command as an && list, with make replaced by its recipes and without linters.
// Other members stay, since they may build what the tests need. It returns nil if the command is no such list.
func testMembers(root, command string, depth int) []member {
	var members []member
	start := 0
	for _, call := range shell.Plain(command) {
		end := call[len(call)-1].End
		written := strings.TrimLeft(command[start:end], "& \t\n")
		start = end
		own := shell.Plain(written)
		if len(own) != 1 {
			return nil
		}
		step := Step{Dir: ".", Args: call.Args()}
		changedDir := slices.ContainsFunc(members, member.changesDir)
		if recipe := recipeOf(root, step); len(recipe.Lines) > 0 && own[0][0].Start == 0 && !changedDir {
			if inner := recipeMembers(root, recipe, depth); inner != nil {
				members = append(members, inner...)
				continue
			}
			if !slices.ContainsFunc(workingSteps(root, ".", written), func(step Step) bool { return !isLinter(step) }) {
				continue
			}
		}
		if !isLinter(step) {
			members = append(members, member{text: written, call: own[0]})
		}
	}
	return members
}

// recipeMembers returns nil unless the recipe means the same outside make, where its lines share one shell.
func recipeMembers(root string, recipe makeRecipe, depth int) []member {
	if !recipe.Exact || recipe.Dir != "." || depth == maxScriptDepth {
		return nil
	}
	members := testMembers(root, strings.Join(recipe.Lines, " && "), depth+1)
	if slices.ContainsFunc(members, member.changesDir) {
		return nil
	}
	return members
}

func (m member) changesDir() bool { return m.call[0].Text == "cd" || m.call[0].Text == "pushd" }

// runners lists the runners that the member names, or that its scripts call.
func (m member) runners(root string) []Step {
	return slices.DeleteFunc(workingSteps(root, ".", m.text), func(step Step) bool { return !isRunner(step) })
}

// hiddenRunners is empty for a member that is itself a runner.
func (m member) hiddenRunners(root string) []Step {
	if isRunner(Step{Args: m.call.Args()}) {
		return nil
	}
	return m.runners(root)
}

func (m member) hidesRunner(root string) bool { return len(m.runners(root)) > 0 }

// selectionFrom joins the members, each of the runner's own as narrow changes it.
// It reports false if there is none of those, or if another member runs tests.
func selectionFrom(root string, members []member, narrow func(member) (string, bool)) (string, bool) {
	var parts []string
	found := false
	for _, m := range members {
		narrowed, isOwn := narrow(m)
		switch {
		case isOwn:
			found = true
			parts = append(parts, narrowed)
		case m.hidesRunner(root):
			return "", false
		default:
			parts = append(parts, m.text)
		}
	}
	return strings.Join(parts, " && "), found
}
