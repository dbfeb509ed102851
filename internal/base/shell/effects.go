package shell

import (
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

// maxNesting is how many scripts within scripts are read.
const maxNesting = 8

// Analyse reads a command without running it.
func Analyse(command string) (Effects, error) {
	file, err := parse(command)
	if err != nil {
		return Effects{}, err
	}
	var effects Effects
	newWalker(&effects, command, ".", 0).walk(file)
	return effects, nil
}

// walker follows one shell through a script, and adds to effects what it does.
type walker struct {
	effects *Effects
	script  string
	depth   int // how many scripts enclose this one

	dir         string
	previousDir string   // where cd - leads
	pushedDirs  []string // where popd leads
}

func newWalker(effects *Effects, script, dir string, depth int) *walker {
	return &walker{effects: effects, script: script, depth: depth, dir: dir, previousDir: unknownDir}
}

func (w *walker) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			if node != root { // a cd in there ends with it
				newWalker(w.effects, w.script, w.dir, w.depth).walk(node)
				return false
			}
		case *syntax.Assign:
			if node.Name != nil {
				w.effects.Assigns = append(w.effects.Assigns, node.Name.Value+"="+wordText(w.script, node.Value))
			}
		case *syntax.BinaryCmd:
			w.visitPipe(node)
		case *syntax.Stmt:
			w.visitRedirects(node)
		case *syntax.CallExpr:
			w.visitCall(newCall(w.script, node).Args())
		}
		return true
	})
}

// walkNested reads a script that the command hands to another shell. One that is not valid shows no effects.
func (w *walker) walkNested(script, dir string) {
	if w.depth >= maxNesting {
		return
	}
	if file, err := parse(script); err == nil {
		newWalker(w.effects, script, dir, w.depth+1).walk(file)
	}
}

// visitPipe reads a script that is echoed into a shell.
func (w *walker) visitPipe(cmd *syntax.BinaryCmd) {
	if cmd.Op != syntax.Pipe {
		return
	}
	from := w.args(cmd.X)
	if len(from) > 1 && from[0] == "echo" && readsScript(w.args(cmd.Y)) {
		w.walkNested(strings.Join(from[1:], " "), w.dir)
	}
}

func (w *walker) visitRedirects(stmt *syntax.Stmt) {
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			w.effects.Writes = append(w.effects.Writes, knownPaths(w.dir, wordText(w.script, redirect.Word))...)
		case syntax.Hdoc, syntax.DashHdoc:
			w.visitInput(stmt, redirect.Hdoc)
		case syntax.WordHdoc:
			w.visitInput(stmt, redirect.Word)
		default:
		}
	}
}

// visitInput reads a here-document or here-string that is given to a shell.
func (w *walker) visitInput(stmt *syntax.Stmt, input *syntax.Word) {
	if readsScript(w.args(stmt)) {
		w.walkNested(wordText(w.script, input), w.dir)
	}
}

func (w *walker) visitCall(args []string) {
	if len(args) == 0 {
		return
	}
	switch args[0] {
	case "cd", "pushd", "popd":
		w.changeDir(args[0], args[1:])
	default:
		w.run(args, w.dir)
	}
}

// args returns the words of a statement that is a simple call, and nil for any other.
func (w *walker) args(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return newCall(w.script, call).Args()
	}
	return nil
}
