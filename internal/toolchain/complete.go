package toolchain

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// ending is what is known, before a command runs, of how it would end if nothing stopped it.
// A failing test ends an && list, a recipe or a script, so it explains the exit code only if its runner came last.
type ending struct {
	// marker is a file that appears when the last member of an && list starts. It is empty for any other command.
	marker string
	last   string
	// steps lists the programs of the whole command that do some work, and lastSteps those of its last member.
	steps     []Step
	lastSteps []Step
	// loops says that a runner may be called more often than it is written.
	loops bool
}

// watchEnding must see the command as it was written. The marker is added once the toolchains have changed it.
func (p *Plan) watchEnding(written string) {
	p.ending = ending{steps: workingSteps(p.Project.Dir, ".", written)}
	p.ending.lastSteps = p.ending.steps
	p.ending.loops = slices.ContainsFunc(scriptTexts(p.Project.Dir, written), runsTestsInLoop)
	calls := shell.Plain(written)
	last := len(calls) - 1
	for last > 0 && isIncidental(Step{Args: calls[last].Args()}) {
		last--
	}
	planned := p.Calls()
	// A toolchain may have put calls of its own in front, so members are counted from the end.
	plannedLast := last + len(planned) - len(calls)
	if last <= 0 || plannedLast <= 0 {
		return
	}
	p.ending.last = shell.Join(calls[last].Args())
	p.ending.lastSteps = workingSteps(p.Project.Dir, workingDir(calls), p.ending.last)
	p.ending.marker = filepath.Join(p.TempDir, "last-member-started")
	before := planned[plannedLast-1]
	end := before[len(before)-1].End
	p.Command = p.Command[:end] + " && : >" + shell.Quote(p.ending.marker) + p.Command[end:]
}

// Unexplained says why failing tests may not be the whole reason for an exit code, or returns "".
// It must be called after Finish.
func (r *Results) Unexplained(exitCode int) string {
	const firstShellCode = 126
	switch {
	case exitCode == 0:
		return r.missing
	case exitCode < 0 || exitCode >= firstShellCode:
		return fmt.Sprintf("exit code %d does not come from a failing test", exitCode)
	}
	if reason := r.ending.unreached(r.reports); reason != "" {
		return reason
	}
	return r.missing
}

func (e ending) unreached(reports int) string {
	if e.marker != "" {
		if _, err := os.Stat(e.marker); err != nil {
			return "the command stopped before `" + e.last + "`"
		}
	}
	runners := countRunners(e.steps)
	if runners == 0 {
		return ""
	}
	last := e.steps[len(e.steps)-1]
	name := "`" + strings.Join(last.Args, " ") + "`"
	switch {
	case !isRunner(last):
		return name + " comes after the tests, and failed or was not reached"
	case countRunners(e.lastSteps) > 1 && reports < runners:
		return "the command stopped before " + name
	case e.loops || slices.ContainsFunc(e.lastSteps, stopsAtFailedPart):
		return "the command runs its tests in parts, and a failure may have kept some from running"
	}
	return ""
}

func countRunners(steps []Step) int {
	count := 0
	for _, step := range steps {
		if isRunner(step) {
			count++
		}
	}
	return count
}

// isRunner recognises a step that runs tests, by the program and the task that it names.
func isRunner(step Step) bool {
	args := withoutWrappers(step.Args)
	if len(args) == 0 {
		return false
	}
	if pythonRunnerOf(args) != "" {
		return true
	}
	programs := []string{"jest", "vitest", "mocha", "_mocha", "ava", "rspec", "phpunit", "ctest", "gotestsum", "tox", "nox", "bats", "prove"}
	launchers := []string{"npx", "pnpm", "yarn", "bunx", "bundle", "php", "c8", "nyc", "cross-env", "uv", "poetry"}
	tools := []string{"go", "cargo", "bun", "deno", "dotnet", "mvn", "mvnw", "gradle", "gradlew", "node", "tsx", "turbo", "pnpm"}
	tasks := []string{"test", "--test", "nextest", "verify"}
	program := shell.Program(args[0])
	namesRunner := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(programs, shell.Program(arg)) })
	namesTask := slices.ContainsFunc(args[1:], func(arg string) bool { return slices.Contains(tasks, arg) })
	return slices.Contains(programs, program) ||
		slices.Contains(launchers, program) && namesRunner ||
		slices.Contains(tools, program) && namesTask
}

// stopsAtFailedPart recognises the tools that test a workspace's packages in turn, and give up at the first failure.
func stopsAtFailedPart(step Step) bool {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(step.Args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	if step.program() == "turbo" || has("turbo") {
		return !has("--continue", "--continue=always")
	}
	return step.program() == "pnpm" && has("-r", "--recursive") && !has("--no-bail")
}

// isIncidental recognises the steps that prove nothing, so that it does not matter whether they were reached.
func isIncidental(step Step) bool {
	return slices.Contains([]string{
		":", "true", "echo", "printf", "cat", "tee", "exit", "return", "set", "trap", "cd", "popd", "rm", "dirname", "pwd",
	}, step.program())
}

var shellLoopBody = lazyPattern(`(?s)\bdo\s(.*?)\bdone\b`)

func runsTestsInLoop(script string) bool {
	return slices.ContainsFunc(shellLoopBody().FindAllStringSubmatch(script, -1), func(loop []string) bool {
		calls, _ := shell.Calls(loop[1]) // text that is no shell has no calls
		return slices.ContainsFunc(calls, func(call shell.Call) bool { return isRunner(Step{Args: call.Args()}) })
	})
}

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

var shellShebang = lazyPattern(`^#!.*\b(ba|da|z)?sh\b`)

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
