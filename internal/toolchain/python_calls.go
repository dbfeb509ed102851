package toolchain

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// runsPytest reports whether a call runs pytest on this machine, perhaps through an interpreter or a tool such as uv.
func runsPytest(args []string) bool { return pythonRunnerOf(args) == "pytest" }

// pythonRunnerOf returns pytest, unittest or doctest if the call runs one of them, and otherwise "".
func pythonRunnerOf(args []string) string {
	args = innermost(args)
	if len(args) == 0 {
		return ""
	}
	program := shell.Program(args[0])
	switch {
	case program == "pytest" || program == "py.test":
		return "pytest"
	case isPythonInterpreter(program) || program == "coverage":
		return pythonRunnerModule(args)
	}
	return ""
}

func isPythonInterpreter(program string) bool {
	return program == "py" || hasAnyPrefix(program, []string{"python", "pypy"})
}

// pythonRunnerModule follows -m, which may come twice, as in python -m coverage run -m pytest.
func pythonRunnerModule(args []string) string {
	at := slices.Index(args, "-m")
	if at < 0 || at+1 == len(args) {
		return ""
	}
	switch module := args[at+1]; module {
	case "pytest", "unittest", "doctest":
		return module
	case "coverage":
		return pythonRunnerModule(args[at+1:])
	}
	return ""
}

func isPythonTool(program string) bool {
	return slices.Contains([]string{"uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "rye", "pixi"}, program)
}

// behindPythonTool returns the command that a call such as uv run starts, or nil.
func behindPythonTool(args []string) []string {
	rest := args[1:]
	if shell.Program(args[0]) != "uvx" {
		at := slices.Index(args, "run")
		if at < 0 {
			return nil
		}
		rest = args[at+1:]
	}
	if at := slices.Index(rest, "-m"); at >= 0 && len(shell.Operands(rest[:at], pythonToolOptions()...)) == 0 {
		return append([]string{"python"}, rest[at:]...)
	}
	return shell.AfterOptions(rest, pythonToolOptions()...)
}

// pythonToolOptions lists the options of uv run and its like that take a value.
func pythonToolOptions() []string {
	return []string{
		"--with", "-w", "--with-editable", "--with-requirements", "--from", "--extra", "--group", "--only-group", "--no-group",
		"--no-extra", "--python", "-p", "--project", "--directory", "--package", "--env-file", "--index", "--resolution", "-e",
		"--index-url", "--extra-index-url", "--default-index", "--find-links", "-f", "--cache-dir", "--config-file", "--color",
		"--prerelease", "--exclude-newer", "--link-mode", "--python-preference", "--environment", "-C", "-P",
	}
}

// innermost returns the command at the end of wrappers such as env and uv run.
func innermost(args []string) []string {
	args = withoutWrappers(args)
	if len(args) == 0 || !isPythonTool(shell.Program(args[0])) {
		return args
	}
	if inner := behindPythonTool(args); len(inner) > 0 {
		return innermost(inner)
	}
	return args
}

// pythonRunnerAt returns the place of the program that leads to pytest or unittest, or -1.
func pythonRunnerAt(args []string) int {
	if pythonRunnerOf(args) == "" {
		return -1
	}
	return len(args) - len(withoutWrappers(args))
}

// isIsolated reports whether a call tells Python to ignore PYTHONPATH or sitecustomize.
func isIsolated(args []string) bool {
	if shell.Program(args[0]) == "env" && slices.Contains(args[:min(len(args), 2)], "-i") {
		return true
	}
	beforeModule := args[:max(slices.Index(args, "-m"), 0)]
	return slices.ContainsFunc(beforeModule, func(arg string) bool {
		isShortOption := strings.HasPrefix(arg, "-") && !hasAnyPrefix(arg, []string{"--", "-W", "-X"})
		return isShortOption && strings.ContainsAny(arg, "IES")
	})
}

// withoutWrappers drops the programs in front that only run the rest of their arguments.
func withoutWrappers(args []string) []string {
	for len(args) > 0 {
		program := shell.Program(args[0])
		if !slices.Contains([]string{"env", "exec", "time", "nice", "timeout", "xvfb-run"}, program) {
			break
		}
		args = shell.AfterOptions(args[1:], "-u", "-n", "-s", "-k")
		if program == "timeout" && len(args) > 0 {
			args = args[1:]
		}
		for len(args) > 0 && strings.Contains(args[0], "=") {
			args = args[1:]
		}
	}
	return args
}
