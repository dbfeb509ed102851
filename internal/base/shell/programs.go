package shell

import (
	"slices"
	"strings"
)

var shells = []string{"sh", "bash", "zsh", "dash", "ksh"}

// wrappers run the rest of their arguments. Each lists its options that take a value.
var wrappers = map[string][]string{
	"builtin":  nil,
	"command":  nil,
	"corepack": nil,
	"doas":     {"-u"},
	"env":      {"-u", "-C"},
	"exec":     {"-a"},
	"nice":     {"-n"},
	"nohup":    nil,
	"npx":      {"-p"},
	"setsid":   nil,
	"stdbuf":   {"-i", "-o", "-e"},
	"sudo":     {"-u", "-g", "-D"},
	"time":     {"-f", "-o"},
	"timeout":  {"-s", "-k"},
	"xargs":    {"-I", "-n", "-P", "-d", "-L", "-a"},
}

// run records a program, and what it is known to do with its arguments.
func (w *walker) run(call []string, dir string) {
	if len(call) == 0 {
		return
	}
	dir = w.workDir(call, dir)
	w.effects.Runs = append(w.effects.Runs, Run{Args: call, Dir: dir})

	program := Program(call[0])
	args := call[1:]
	_, isWrapper := wrappers[program]
	switch {
	case program == "command" && startsWith(args, "-v", "-V"):
		// It only looks a program up.
	case program == "env" && len(args) > 1 && args[0] == "-S":
		w.walkNested(strings.Join(args[1:], " "), dir)
	case isWrapper:
		w.runWrapped(program, args, dir)
	case program == "eval":
		w.walkNested(strings.Join(args, " "), dir)
	case isShell(program):
		w.walkNested(inlineScript(args), dir)
	case program == "find":
		w.run(executedByFind(args), dir)
	case program == "git" && isGitMoveOrRemove(args):
		w.runFileTool(args[0], args[1:], dir)
	default:
		w.runFileTool(program, args, dir)
	}
}

func (w *walker) runWrapped(wrapper string, args []string, dir string) {
	call := AfterOptions(args, wrappers[wrapper]...)
	for len(call) > 0 && strings.Contains(call[0], "=") {
		w.effects.Assigns = append(w.effects.Assigns, call[0])
		call = call[1:]
	}
	if wrapper == "timeout" && len(call) > 0 {
		call = call[1:] // the duration
	}
	w.run(call, dir)
}

func (w *walker) runFileTool(program string, args []string, dir string) {
	w.effects.Writes = append(w.effects.Writes, knownPaths(dir, writtenBy(program, args)...)...)
	w.effects.Removes = append(w.effects.Removes, knownPaths(dir, removedBy(program, args)...)...)
}

// isGitMoveOrRemove reports whether git's arguments are an mv, or an rm that reaches the working tree.
func isGitMoveOrRemove(args []string) bool {
	removes := startsWith(args, "rm") && !slices.Contains(args, "--cached")
	return removes || startsWith(args, "mv")
}

func startsWith(args []string, choices ...string) bool {
	return len(args) > 0 && slices.Contains(choices, args[0])
}

func isShell(program string) bool {
	return slices.Contains(shells, Program(program))
}

// readsScript reports whether a call is a shell that takes its script from standard input.
func readsScript(call []string) bool {
	return len(call) > 0 && isShell(call[0]) && len(Operands(call[1:])) == 0
}

// inlineScript returns the script that a shell is given with -c, alone or in a cluster such as -ec, or "".
func inlineScript(args []string) string {
	at := slices.IndexFunc(args, func(arg string) bool {
		isShortOption := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return isShortOption && strings.Contains(arg, "c")
	})
	if at < 0 {
		return ""
	}
	operands := AfterOptions(args[at+1:])
	if len(operands) == 0 {
		return ""
	}
	return operands[0]
}

// executedByFind returns the call that follows -exec, without find's own words.
func executedByFind(args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
	if at < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(args[at+1:]), func(arg string) bool { return arg == "{}" || arg == ";" || arg == "+" })
}
