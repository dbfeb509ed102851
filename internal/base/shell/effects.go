package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effects is what a command does, as far as its text shows.
type Effects struct {
	// Runs lists each program with its arguments, through wrappers such as env and bash -c.
	Runs []Run
	// Writes and Removes list the paths that it changes, relative to where it starts unless absolute.
	Writes, Removes []string
	// Assigns lists the variables that it sets, as NAME=value.
	Assigns []string
}

// Run is a program with its arguments.
type Run struct {
	Args []string
	// Dir is where it runs, relative to where the command starts unless absolute. Expansions stay as written.
	Dir string
}

const maxNesting = 8

// Analyse reads a command without running it.
func Analyse(command string) (Effects, error) {
	var e Effects
	err := e.read(command, ".", 0)
	return e, err
}

func (e *Effects) read(command, dir string, depth int) error {
	file, err := parse(command)
	if err != nil || depth > maxNesting {
		return err
	}
	e.walk(command, file, dir, depth)
	return nil
}

// readInner reads a script that a command hands to a shell. One that does not parse would do nothing.
func (e *Effects) readInner(script, dir string, depth int) {
	_ = e.read(script, dir, depth+1)
}

func (e *Effects) walk(command string, root syntax.Node, dir string, depth int) {
	at := position{dir: dir, previous: unknownDir}
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			if node != root { // a cd in there ends with it
				e.walk(command, node, at.dir, depth)
				return false
			}
		case *syntax.Assign:
			if node.Name != nil {
				e.Assigns = append(e.Assigns, node.Name.Value+"="+wordText(command, node.Value))
			}
		case *syntax.BinaryCmd:
			from := plainArgs(command, node.X)
			echoes := len(from) > 1 && from[0] == "echo"
			if node.Op == syntax.Pipe && echoes && readsScript(plainArgs(command, node.Y)) {
				e.readInner(strings.Join(from[1:], " "), at.dir, depth)
			}
		case *syntax.Stmt:
			e.redirect(command, node, at.dir, depth)
		case *syntax.CallExpr:
			args := newCall(command, node).Args()
			if changesFolder(args) {
				e.move(&at, args)
			} else {
				e.run(args, at.dir, depth)
			}
		}
		return true
	})
}

func (e *Effects) redirect(command string, statement *syntax.Stmt, dir string, depth int) {
	for _, redirect := range statement.Redirs {
		script := redirect.Hdoc
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			e.Writes = append(e.Writes, known(dir, wordText(command, redirect.Word))...)
		case syntax.WordHdoc:
			script = redirect.Word
		default:
		}
		if script != nil && readsScript(plainArgs(command, statement)) {
			e.readInner(wordText(command, script), dir, depth)
		}
	}
}

func wordText(command string, word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return unquote(command, word.Parts, false)
}

func plainArgs(command string, stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return newCall(command, call).Args()
	}
	return nil
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh"}, Program(program))
}

func readsScript(args []string) bool {
	return len(args) > 0 && isShell(args[0]) && len(Operands(args[1:])) == 0
}

// wrappers run the rest of their arguments. Each lists its options that take a value.
var wrappers = map[string][]string{
	"env": {"-u", "-C"}, "sudo": {"-u", "-g", "-D"}, "doas": {"-u"}, "command": nil, "builtin": nil, "exec": {"-a"}, "nohup": nil,
	"time": {"-f", "-o"}, "nice": {"-n"}, "setsid": nil, "stdbuf": {"-i", "-o", "-e"}, "timeout": {"-s", "-k"},
	"xargs": {"-I", "-n", "-P", "-d", "-L", "-a"}, "npx": {"-p"}, "corepack": nil,
}

func (e *Effects) run(args []string, dir string, depth int) {
	if len(args) == 0 {
		return
	}
	dir = e.workDir(args, dir)
	e.Runs = append(e.Runs, Run{Args: args, Dir: dir})
	program, rest := Program(args[0]), args[1:]
	_, wraps := wrappers[program]
	switch {
	case program == "command" && len(rest) > 0 && strings.EqualFold(rest[0], "-v"): // it only looks the program up
	case program == "env" && len(rest) > 1 && rest[0] == "-S":
		e.readInner(strings.Join(rest[1:], " "), dir, depth)
	case wraps:
		e.run(e.unwrap(program, rest), dir, depth)
	case program == "eval":
		e.readInner(strings.Join(rest, " "), dir, depth)
	case isShell(program):
		e.readInner(scriptArgument(rest), dir, depth)
	case program == "find":
		e.run(executedByFind(rest), dir, depth)
	default:
		e.touchFiles(program, rest, dir)
	}
}

// unwrap returns the command that a wrapper runs, and notes the variables that it sets.
func (e *Effects) unwrap(wrapper string, args []string) []string {
	args = AfterOptions(args, wrappers[wrapper]...)
	for len(args) > 0 && strings.Contains(args[0], "=") {
		e.Assigns = append(e.Assigns, args[0])
		args = args[1:]
	}
	if wrapper == "timeout" && len(args) > 0 {
		return args[1:] // the first is the duration
	}
	return args
}

// scriptArgument returns what a shell is given with -c, or "".
func scriptArgument(args []string) string {
	flag := slices.IndexFunc(args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.Contains(arg, "c")
	})
	operands := AfterOptions(args[flag+1:])
	if flag < 0 || len(operands) == 0 {
		return ""
	}
	return operands[0]
}

func executedByFind(args []string) []string {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
	if at < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(args[at+1:]), func(arg string) bool { return arg == "{}" || arg == ";" || arg == "+" })
}

func (e *Effects) touchFiles(program string, args []string, dir string) {
	if program == "git" && len(args) > 0 {
		removesFiles := args[0] == "rm" && !slices.Contains(args, "--cached")
		if removesFiles || args[0] == "mv" {
			program, args = args[0], args[1:]
		}
	}
	e.Writes = append(e.Writes, known(dir, written(program, args)...)...)
	e.Removes = append(e.Removes, known(dir, removed(program, args)...)...)
}
