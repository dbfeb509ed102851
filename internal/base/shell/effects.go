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

const (
	maxNesting = 8
	// unknownDir stands for a folder that only the running shell knows.
	unknownDir = "$OLDPWD"
)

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
	previous, pushed := unknownDir, []string{}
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
			args := newCall(command, node).Args()
			if len(args) == 0 || !slices.Contains([]string{"cd", "pushd", "popd"}, args[0]) {
				e.run(args, dir, depth)
				break
			}
			next := unknownDir
			switch operands := Operands(args[1:]); {
			case args[0] == "popd" && len(pushed) > 0:
				next, pushed = pushed[len(pushed)-1], pushed[:len(pushed)-1]
			case args[0] != "popd" && len(operands) == 1:
				next = within(dir, e.folder(operands[0]))
			case slices.Contains(args, "-"):
				next = previous
			}
			if args[0] == "pushd" {
				pushed = append(pushed, dir)
			}
			previous, dir = dir, next
		}
		return true
	})
}

// folder gives a new temporary folder a path, whether word makes it or names a variable that holds it.
func (e *Effects) folder(word string) string {
	made := word
	for _, assignment := range e.Assigns {
		if name, value, _ := strings.Cut(assignment, "="); word == "$"+name || word == "${"+name+"}" {
			made = value
		}
	}
	if made == "$(mktemp -d)" || made == "`mktemp -d`" {
		return "/tmp/tmp.XXXXXXXXXX"
	}
	return word
}

// workDir returns the folder that a program's own options move it to.
func (e *Effects) workDir(args []string, dir string) string {
	program := Program(args[0])
	moving := map[string][]string{"git": {"-C"}, "go": {"-C"}, "cargo": {"-C"}, "env": {"-C", "--chdir"}, "npm": {"--prefix"},
		"pnpm": {"-C", "--dir"}, "yarn": {"--cwd"}, "bun": {"--cwd"}, "uv": {"--directory", "--project"}, "poetry": {"-C", "--directory"}}[program]
	if moving == nil {
		return dir
	}
	if program == "git" || program == "env" { // later options are the subcommand's
		args = args[:len(args)-len(AfterOptions(args[1:], "-C", "-c", "-u", "--chdir", "--git-dir", "--work-tree"))]
	}
	if program == "git" && slices.ContainsFunc(e.Assigns, func(assignment string) bool { return strings.HasPrefix(assignment, "GIT_DIR=") }) {
		return unknownDir
	}
	for i, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if option == "--git-dir" || option == "--manifest-path" {
			return unknownDir
		} else if slices.Contains(moving, option) {
			dir = within(dir, e.folder(value))
		}
	}
	return dir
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
	if strings.ContainsAny(dir+name, "$`~") {
		return dir + "/" + name // cleaning could drop the part that is unknown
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
	dir = e.workDir(args, dir)
	e.Runs = append(e.Runs, Run{args, dir})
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
	switch program {
	case "rm", "unlink":
		return Operands(args)
	case "mv":
		sources, _ := transfer(args)
		return sources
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

// transfer splits the arguments of cp, mv or ln.
func transfer(args []string) (sources []string, target string) {
	for i, arg := range args {
		if folder, joined := strings.CutPrefix(arg, "--target-directory="); joined {
			return Operands(args), folder + "/"
		}
		short := strings.HasPrefix(arg, "-") && strings.TrimLeft(arg[1:], "afilnprsuvLPR") == "t"
		if (short || arg == "--target-directory") && i+1 < len(args) {
			return Operands(args, arg), args[i+1] + "/"
		}
	}
	if operands := Operands(args); len(operands) > 1 {
		return operands[:len(operands)-1], operands[len(operands)-1]
	}
	return nil, ""
}

func destinations(args []string) []string {
	sources, target := transfer(args)
	if len(sources) == 1 && !strings.HasSuffix(target, "/") && path.Base(target) != "." {
		return []string{target}
	}
	var paths []string
	for _, source := range sources {
		paths = append(paths, path.Join(target, path.Base(source)))
	}
	return paths
}
