package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// workingSteps lists, in order, the programs at which a command's scripts end, less the incidental ones.
func workingSteps(root, dir, command string) []Step {
	var steps []Step
	walkScripts(root, dir, command, 0, func(step Step, script string) {
		if script == "" && !isIncidental(step) {
			steps = append(steps, step)
		}
	})
	return steps
}

// scriptTexts returns a command and the scripts and recipes that it runs.
func scriptTexts(root, command string) []string {
	texts := []string{command}
	walkScripts(root, ".", command, 0, func(_ Step, script string) {
		if script != "" {
			texts = append(texts, script)
		}
	})
	return texts
}

// mentions reports whether a command, one of its scripts or the project's Makefile holds a word.
func mentions(root, command, word string) bool {
	texts := append(scriptTexts(root, command), readText(root, "Makefile"))
	return slices.ContainsFunc(texts, func(script string) bool { return strings.Contains(script, word) })
}

// walkScripts visits each step with the script that it stands for, and then that script's steps.
func walkScripts(root, dir, command string, depth int, visit func(step Step, script string)) {
	calls, _ := shell.Calls(command) // the shell will name the fault
	dir = path.Join(dir, workingDir(calls))
	for _, call := range calls {
		// A substitution among the arguments runs before its call, and is no step of its own.
		isArgument := slices.ContainsFunc(calls, func(outer shell.Call) bool {
			return outer[0].Start < call[0].Start && call[0].Start < outer[len(outer)-1].End
		})
		if isArgument {
			continue
		}
		step := Step{Dir: dir, Args: call.Args()}
		script := ""
		if depth < maxScriptDepth && !stopsAtFailedPart(step) {
			script = scriptBehind(root, step)
		}
		visit(step, script)
		walkScripts(root, dir, script, depth+1, visit)
	}
}

// scriptBehind also reads shell scripts, which stepsOf leaves closed.
func scriptBehind(root string, step Step) string {
	step.Args = innermost(step.Args)
	if len(step.Args) == 0 {
		return ""
	}
	for _, runner := range implementing[ScriptRunner]() {
		if script := runner.Script(root, step); script != "" {
			return script
		}
	}
	isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh"}, step.program())
	if operands := step.operands(); isShell && len(operands) > 0 {
		if slices.ContainsFunc(step.Args, isCommandOption) {
			return operands[0]
		}
		return readText(root, step.Dir, operands[0])
	}
	if !strings.Contains(step.Args[0], "/") || isRunner(step) {
		return ""
	}
	source := readText(root, step.Dir, step.Args[0])
	if shellShebang().MatchString(source) {
		return source
	}
	return ""
}

var shellShebang = text.Pattern(`^#!.*\b(ba|da|z)?sh\b`)

func isCommandOption(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c")
}

// readText returns "" for a file that cannot be read, whose fault the command will name, and for one too large to be a script.
func readText(parts ...string) string {
	const maxScript = 1 << 20
	name := filepath.Join(parts...)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxScript {
		return ""
	}
	data, _ := os.ReadFile(name)
	return text.Decode(data)
}
