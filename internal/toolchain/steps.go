package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// maxScriptDepth ends the search in scripts that call one another.
const maxScriptDepth = 4

// Step is a program that a command runs.
type Step struct {
	Dir  string // relative to the project
	Args []string
}

func (s Step) program() string { return shell.Program(s.Args[0]) }

// operands lists the arguments that are not options.
func (s Step) operands() []string {
	return slices.DeleteFunc(slices.Clone(s.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// stepsOf lists the programs that a command runs, also those in the scripts that a ScriptRunner can read.
func stepsOf(root, command string) []Step { return expandSteps(root, ".", command, 0) }

func expandSteps(root, dir, command string, depth int) []Step {
	calls, err := shell.Calls(command)
	if err != nil {
		return nil // the shell will name the fault
	}
	dir = path.Join(dir, workingDir(calls))
	var steps []Step
	for _, call := range calls {
		step := Step{Dir: dir, Args: call.Args()}
		steps = append(steps, step)
		if depth == maxScriptDepth {
			continue
		}
		for _, runner := range implementing[ScriptRunner]() {
			if script := runner.Script(root, step); script != "" {
				steps = append(steps, expandSteps(root, dir, script, depth+1)...)
			}
		}
	}
	return steps
}

// workingDir follows a leading cd.
func workingDir(calls []shell.Call) string {
	if len(calls) > 0 && len(calls[0]) == 2 && calls[0][0].Text == "cd" {
		return calls[0][1].Text
	}
	return "."
}

// Scripts lists the project's own scripts through which a command runs the tests. They are harness.
func Scripts(root, command string) []string {
	var scripts []string
	for _, step := range stepsOf(root, command) {
		if script := step.script(); namedLikeHarness(script) {
			scripts = append(scripts, path.Join(step.Dir, script))
		}
	}
	return scripts
}

// script returns the file that the step executes or interprets, or "".
func (s Step) script() string {
	operands := s.operands()
	if len(operands) > 0 && slices.Contains(Known().Interpreters, s.program()) {
		return operands[0]
	}
	if strings.Contains(s.Args[0], "/") {
		return s.Args[0]
	}
	return ""
}

// namedLikeHarness tells a test script from the product itself, which a check may also run.
func namedLikeHarness(script string) bool {
	if script == "" {
		return false
	}
	signs := []string{"test", "check", "verify", "ci", "spec", "run"}
	words := strings.Split(text.Slug(script, len(script)), "-")
	return slices.ContainsFunc(words, func(word string) bool { return hasAnyPrefix(word, signs) })
}
