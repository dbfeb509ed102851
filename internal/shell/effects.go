package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effects is what a command does, as far as its text shows.
type Effects struct {
	// Runs lists each program with its arguments, through wrappers such as env and bash -c.
	Runs [][]string
	// Writes and Removes list the paths that it changes, relative to where it starts unless absolute.
	Writes, Removes []string
	// Assigns lists the variables that it sets, as NAME=value.
	Assigns []string
}

const maxNesting = 8

// Analyse reads a command without running it.
func Analyse(command string) (Effects, error) {
	var e Effects
	return e, e.read(command, ".", 0)
}

func (e *Effects) read(command, dir string, depth int) error {
	file, err := parse(command)
	if err != nil || depth > maxNesting {
		return err
	}
	e.walk(command, file, dir, depth)
	return nil
}

func (e *Effects) walk(command string, root syntax.Node, dir string, depth int) {
	word := func(w *syntax.Word) string {
		if w == nil {
			return ""
		}
		return unquote(command, w.Parts, false)
	}
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			if node != root { // a cd in there ends with it
				e.walk(command, node, dir, depth)
				return false
			}
		case *syntax.Assign:
			if node.Name != nil {
				e.Assigns = append(e.Assigns, node.Name.Value+"="+word(node.Value))
			}
		case *syntax.BinaryCmd:
			if from, to := plainArgs(command, node.X), plainArgs(command, node.Y); node.Op == syntax.Pipe && len(from) > 1 && from[0] == "echo" && readsScript(to) {
				_ = e.read(strings.Join(from[1:], " "), dir, depth+1)
			}
		case *syntax.Stmt:
			for _, redirect := range node.Redirs {
				switch redirect.Op {
				case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
					e.Writes = append(e.Writes, known(dir, word(redirect.Word))...)
				case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
					if script := word(redirect.Hdoc); readsScript(plainArgs(command, node)) {
						if redirect.Op == syntax.WordHdoc {
							script = word(redirect.Word)
						}
						_ = e.read(script, dir, depth+1)
					}
				default:
				}
			}
		case *syntax.CallExpr:
			if args := newCall(command, node).Args(); len(args) == 2 && args[0] == "cd" {
				dir = within(dir, args[1])
			} else {
				e.run(args, dir, depth)
			}
		}
		return true
	})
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

func within(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(dir, name)
}

// known leaves out paths that only the running shell could know.
func known(dir string, names ...string) (paths []string) {
	for _, name := range names {
		if name = within(dir, name); !strings.ContainsAny(name, "$`") && !strings.HasPrefix(name, "~") && !strings.HasPrefix(name, "/dev/") {
			paths = append(paths, name)
		}
	}
	return paths
}

// Operands drops the options from args. valued names those whose value is the next word.
func Operands(args []string, valued ...string) []string {
	var operands []string
	for i := 0; i < len(args); i++ {
		switch {
		case args[i] == "--":
			return append(operands, args[i+1:]...)
		case slices.Contains(valued, args[i]):
			i++
		case !strings.HasPrefix(args[i], "-"):
			operands = append(operands, args[i])
		}
	}
	return operands
}

// AfterOptions returns args from their first operand on.
func AfterOptions(args []string, valued ...string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(valued, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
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
	e.Runs = append(e.Runs, args)
	program, rest := Program(args[0]), args[1:]
	valued, wraps := wrappers[program]
	switch {
	case program == "command" && (slices.Contains(rest[:min(len(rest), 1)], "-v") || slices.Contains(rest[:min(len(rest), 1)], "-V")):
	case program == "env" && len(rest) > 1 && rest[0] == "-S":
		_ = e.read(strings.Join(rest[1:], " "), dir, depth+1)
	case wraps:
		rest = AfterOptions(rest, valued...)
		for ; len(rest) > 0 && strings.Contains(rest[0], "="); rest = rest[1:] {
			e.Assigns = append(e.Assigns, rest[0])
		}
		if program == "timeout" && len(rest) > 0 {
			rest = rest[1:]
		}
		e.run(rest, dir, depth)
	case program == "eval":
		_ = e.read(strings.Join(rest, " "), dir, depth+1)
	case isShell(program):
		flag := slices.IndexFunc(rest, func(arg string) bool {
			return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.Contains(arg, "c")
		})
		if script := AfterOptions(rest[flag+1:]); flag >= 0 && len(script) > 0 {
			_ = e.read(script[0], dir, depth+1)
		}
	case program == "find":
		if at := slices.IndexFunc(rest, func(arg string) bool { return arg == "-exec" || arg == "-execdir" }); at >= 0 {
			e.run(slices.DeleteFunc(slices.Clone(rest[at+1:]), func(arg string) bool { return arg == "{}" || arg == ";" || arg == "+" }), dir, depth)
		}
	default:
		if program == "git" && len(rest) > 0 && (rest[0] == "rm" && !slices.Contains(rest, "--cached") || rest[0] == "mv") {
			program, rest = rest[0], rest[1:]
		}
		e.Writes, e.Removes = append(e.Writes, known(dir, written(program, rest)...)...), append(e.Removes, known(dir, removed(program, rest)...)...)
	}
}

// removed knows which arguments the everyday file tools take away.
func removed(program string, args []string) []string {
	switch operands := Operands(args); program {
	case "rm", "unlink":
		return operands
	case "mv":
		return operands[:max(len(operands)-1, 0)]
	}
	return nil
}

// written knows which arguments the everyday file tools change.
func written(program string, args []string) []string {
	switch operands := Operands(args, "-s", "-e", "-f"); program {
	case "tee", "shred":
		return Operands(args)
	case "touch", "truncate":
		return Operands(args, "-s", "-d", "-r", "-t")
	case "cp", "ln", "mv":
		return destinations(args)
	case "sed", "perl":
		inPlace := slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg[1:], "Enprl0"), "i")
		})
		operands = slices.DeleteFunc(operands, func(arg string) bool { return arg == "" })
		if !inPlace || len(operands) == 0 {
			return nil
		}
		if slices.Contains(args, "-e") || slices.Contains(args, "-f") {
			return operands
		}
		return operands[1:] // the first is the script
	}
	return nil
}

func destinations(args []string) []string {
	operands := Operands(args)
	if len(operands) < 2 {
		return nil
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	if len(sources) == 1 && !strings.HasSuffix(target, "/") && path.Base(target) != "." {
		return []string{target}
	}
	var paths []string
	for _, source := range sources {
		paths = append(paths, path.Join(target, path.Base(source)))
	}
	return paths
}
