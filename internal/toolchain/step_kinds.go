package toolchain

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
)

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
	if pythonRunnerOf(args) != "" || isPythonTestScript(innermost(args)) || isBuildWithTests(args) || isTox(step) {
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

// isPythonTestScript recognises a test file that is run as a program, and Django's test command.
func isPythonTestScript(args []string) bool {
	operands := shell.Operands(args[1:], "-W", "-X")
	if !isPythonInterpreter(shell.Program(args[0])) || len(operands) == 0 {
		return false
	}
	return Runnable(operands[0]) || strings.HasSuffix(operands[0], "manage.py") && slices.Contains(operands, "test")
}

// isBuildWithTests recognises the tasks of build tools that run tests under another name.
func isBuildWithTests(args []string) bool {
	if len(args) > 2 && args[0] == "bundle" && args[1] == "exec" {
		args = args[2:]
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(args[1:], func(arg string) bool { return slices.Contains(words, arg) })
	}
	switch shell.Program(args[0]) {
	case "rake":
		return has("spec", "test")
	case "mvn", "mvnw":
		return has("package", "install", "integration-test") && !has("-DskipTests", "-DskipTests=true", "-Dmaven.test.skip=true")
	case "gradle", "gradlew":
		return has("check", "build") && !has("-x")
	case "cargo":
		return len(args) > 1 && args[1] == "t"
	}
	return false
}

func isTox(step Step) bool {
	args := innermost(step.Args)
	if len(args) > 2 && args[1] == "-m" {
		args = args[2:]
	}
	return len(args) > 0 && shell.Program(args[0]) == "tox"
}

var (
	startsPrograms = text.Pattern(`\bsubprocess\b|\bos\.system\b|\bchild_process\b|(?s:pytest\.main\(.*pytest\.main\()`)
	toxCommands    = text.Pattern(`(?m)^commands\w*\s*=(.*(?:\r?\n[ \t]+\S.*)*)`)
)

// isDriver recognises a step that may start several programs in turn, of which nothing more can be told.
func isDriver(root string, step Step) bool {
	args := innermost(step.Args)
	if len(args) == 0 {
		return false
	}
	if isTox(step) {
		lists := toxCommands().FindAllStringSubmatch(readText(root, step.Dir, "tox.ini"), -1)
		return len(lists) != 1 || strings.Contains(strings.TrimSpace(lists[0][1]), "\n")
	}
	taskRunners := []string{"make", "gmake", "nox", "invoke", "inv", "poe", "just", "task", "mage", "run-s", "npm-run-all"}
	if slices.Contains(taskRunners, shell.Program(args[0])) {
		return true
	}
	script := Step{Args: args}.script()
	return script != "" && !isRunner(step) && startsPrograms().MatchString(readText(root, step.Dir, script))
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
