package shell

import (
	"path"
	"slices"
	"strings"
)

// unknownDir stands for a folder that only the running shell knows.
const unknownDir = "$OLDPWD"

// position is a shell's working folder, with those that it can go back to.
type position struct {
	dir, previous string
	pushed        []string
}

func changesFolder(args []string) bool {
	return len(args) > 0 && slices.Contains([]string{"cd", "pushd", "popd"}, args[0])
}

// move follows a cd, pushd or popd.
func (e *Effects) move(at *position, args []string) {
	next := unknownDir
	operands := Operands(args[1:])
	switch {
	case args[0] == "popd" && len(at.pushed) > 0:
		last := len(at.pushed) - 1
		next = at.pushed[last]
		at.pushed = at.pushed[:last]
	case args[0] != "popd" && len(operands) == 1:
		next = within(at.dir, e.folder(operands[0]))
	case slices.Contains(args, "-"):
		next = at.previous
	}
	if args[0] == "pushd" {
		at.pushed = append(at.pushed, at.dir)
	}
	at.previous = at.dir
	at.dir = next
}

// folder gives a new temporary folder a path, whether word makes it or names a variable that holds it.
func (e *Effects) folder(word string) string {
	made := word
	for _, assignment := range e.Assigns {
		name, value, _ := strings.Cut(assignment, "=")
		if word == "$"+name || word == "${"+name+"}" {
			made = value
		}
	}
	if made == "$(mktemp -d)" || made == "`mktemp -d`" {
		return "/tmp/tmp.XXXXXXXXXX"
	}
	return word
}

// folderOptions holds, by program, the options that move it to another folder.
var folderOptions = map[string][]string{
	"git":    {"-C"},
	"go":     {"-C"},
	"cargo":  {"-C"},
	"env":    {"-C", "--chdir"},
	"npm":    {"--prefix"},
	"pnpm":   {"-C", "--dir"},
	"yarn":   {"--cwd"},
	"bun":    {"--cwd"},
	"uv":     {"--directory", "--project"},
	"poetry": {"-C", "--directory"},
}

// workDir returns the folder that a program's own options move it to.
func (e *Effects) workDir(args []string, dir string) string {
	program := Program(args[0])
	moving := folderOptions[program]
	if moving == nil {
		return dir
	}
	if program == "git" || program == "env" { // later options are the subcommand's
		subcommand := AfterOptions(args[1:], "-C", "-c", "-u", "--chdir", "--git-dir", "--work-tree")
		args = args[:len(args)-len(subcommand)]
	}
	setsGitDir := func(assignment string) bool { return strings.HasPrefix(assignment, "GIT_DIR=") }
	if program == "git" && slices.ContainsFunc(e.Assigns, setsGitDir) {
		return unknownDir
	}
	for i, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if option == "--git-dir" || option == "--manifest-path" {
			return unknownDir
		}
		if slices.Contains(moving, option) {
			dir = within(dir, e.folder(value))
		}
	}
	return dir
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
func known(dir string, names ...string) []string {
	var paths []string
	for _, name := range names {
		name = within(dir, name)
		isExpanded := strings.ContainsAny(name, "$`") || strings.HasPrefix(name, "~")
		if !isExpanded && !strings.HasPrefix(name, "/dev/") {
			paths = append(paths, name)
		}
	}
	return paths
}
