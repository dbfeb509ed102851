package shell

import (
	"path"
	"slices"
	"strings"
)

const (
	// unknownDir stands for a folder that only the running shell knows.
	unknownDir = "$OLDPWD"
	// temporaryDir stands for a folder that mktemp makes.
	temporaryDir = "/tmp/tmp.XXXXXXXXXX"
)

// dirOptions lists, for each program, the options that move it to another folder.
var dirOptions = map[string][]string{
	"bun":    {"--cwd"},
	"cargo":  {"-C"},
	"env":    {"-C", "--chdir"},
	"git":    {"-C"},
	"go":     {"-C"},
	"npm":    {"--prefix"},
	"pnpm":   {"-C", "--dir"},
	"poetry": {"-C", "--directory"},
	"uv":     {"--directory", "--project"},
	"yarn":   {"--cwd"},
}

// changeDir follows cd, pushd and popd.
func (w *walker) changeDir(builtin string, args []string) {
	operands := Operands(args)
	next := unknownDir
	switch {
	case builtin == "popd" && len(w.pushedDirs) > 0:
		last := len(w.pushedDirs) - 1
		next = w.pushedDirs[last]
		w.pushedDirs = w.pushedDirs[:last]
	case builtin != "popd" && len(operands) == 1:
		next = resolve(w.dir, w.folder(operands[0]))
	case slices.Contains(args, "-"):
		next = w.previousDir
	}
	if builtin == "pushd" {
		w.pushedDirs = append(w.pushedDirs, w.dir)
	}
	w.previousDir = w.dir
	w.dir = next
}

// folder gives a new temporary folder a path, whether word makes it or names a variable that holds it.
func (w *walker) folder(word string) string {
	expanded := word
	for _, assignment := range w.effects.Assigns {
		name, value, _ := strings.Cut(assignment, "=")
		if word == "$"+name || word == "${"+name+"}" {
			expanded = value
		}
	}
	if expanded == "$(mktemp -d)" || expanded == "`mktemp -d`" {
		return temporaryDir
	}
	return word
}

// workDir returns the folder that a program's own options move it to.
func (w *walker) workDir(args []string, dir string) string {
	program := Program(args[0])
	options, canMove := dirOptions[program]
	if !canMove {
		return dir
	}
	if program == "git" && w.hasAssigned("GIT_DIR") {
		return unknownDir
	}
	if program == "git" || program == "env" { // later options are the subcommand's
		subcommand := AfterOptions(args[1:], "-C", "-c", "-u", "--chdir", "--git-dir", "--work-tree")
		args = args[:len(args)-len(subcommand)]
	}
	for i, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if option == "--git-dir" || option == "--manifest-path" {
			return unknownDir
		}
		if slices.Contains(options, option) {
			dir = resolve(dir, w.folder(value))
		}
	}
	return dir
}

func (w *walker) hasAssigned(variable string) bool {
	return slices.ContainsFunc(w.effects.Assigns, func(assignment string) bool { return strings.HasPrefix(assignment, variable+"=") })
}

// resolve returns the path that name has when seen from dir.
func resolve(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	if strings.ContainsAny(dir+name, "$`~") {
		return dir + "/" + name // cleaning could drop the part that is unknown
	}
	return path.Join(dir, name)
}

// knownPaths resolves names. It leaves out devices, and paths that only the running shell could know.
func knownPaths(dir string, names ...string) []string {
	var paths []string
	for _, name := range names {
		resolved := resolve(dir, name)
		expands := strings.ContainsAny(resolved, "$`") || strings.HasPrefix(resolved, "~")
		if !expands && !strings.HasPrefix(resolved, "/dev/") {
			paths = append(paths, resolved)
		}
	}
	return paths
}
