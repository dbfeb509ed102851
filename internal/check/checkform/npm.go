package checkform

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

const packageFile = "package.json"

// scriptsIn returns the scripts of a folder's package. The package manager will name the fault in a file that cannot be read.
func (r *reader) scriptsIn(dir string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(r.version(path.Join(dir, packageFile))), &manifest)
	return manifest.Scripts
}

func (r *reader) hasScript(dir, name string) bool {
	_, found := r.scriptsIn(dir)[name]
	return found
}

var (
	folderOptions    = []string{"--prefix", "-C", "--dir", "--cwd"}
	selectorOptions  = []string{"--filter", "-F", "--workspace", "-w"}
	allPackagesWords = []string{"-r", "--recursive", "recursive", "--workspaces", "-ws", "--ws", "workspaces", "workspace"}
)

// packageManager reads a call of npm, pnpm, yarn or bun, if it runs a script.
func (r *reader) packageManager(dir string, args []string) (form, bool) {
	own, passed := args[1:], []string(nil)
	if dashes := slices.Index(own, "--"); dashes >= 0 {
		own, passed = own[:dashes], own[dashes+1:]
	}
	home := dir
	for i, arg := range own {
		option, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(own) {
			value = own[i+1]
		}
		switch {
		case arg == "exec", arg == "dlx", arg == "x", toolAt(own[i:]) != nil && !r.hasScript(home, arg):
			return form{}, false
		case slices.Contains(folderOptions, option):
			home = path.Join(dir, value)
		case slices.Contains(selectorOptions, option), slices.Contains(allPackagesWords, option):
			return r.inWorkspaces(dir, own), true
		}
	}
	operands := shell.Operands(own, folderOptions...)
	if len(operands) > 0 && (operands[0] == "run" || operands[0] == "run-script") {
		operands = operands[1:]
	} else if programOf(args[0]) == "bun" && slices.Contains(operands, "test") {
		return form{}, false
	}
	if len(operands) == 0 || !r.hasScript(home, operands[0]) {
		return form{}, false
	}
	return r.packageScript(dir, home, operands[0], passed), true
}

// packageScript reads a script of the package in home, with the ones that run before and after it, as called from dir.
func (r *reader) packageScript(dir, home, name string, passed []string) form {
	scripts := r.scriptsIn(home)
	const programs = "/node_modules/.bin:"
	setup := enter(dir, home) + `export PATH="$PWD` + programs + "$PWD/" + toRoot(home) + programs + `$PATH" || exit` + "\n"
	var forms []form
	for _, each := range []string{"pre" + name, name, "post" + name} {
		source, found := scripts[each]
		if !found {
			continue
		}
		line := `"` + each + `": "` + source + `"` + "\n"
		if each == name && len(passed) > 0 {
			source += " " + shell.Join(passed)
		}
		f := r.script(home, source)
		f.command = inShell(setup + f.command)
		r.addPart(&f, path.Join(home, packageFile), line, isNamedStatic(each))
		forms = append(forms, f)
	}
	return r.sequence(forms)
}

// scriptList reads the arguments of npm-run-all and its like, which are names of scripts, patterns of them, or commands.
func (r *reader) scriptList(dir string, args []string) form {
	names := slices.Sorted(maps.Keys(r.scriptsIn(dir)))
	var forms []form
	for _, arg := range shell.Operands(args) {
		if strings.Contains(arg, " ") {
			f := r.script(dir, arg)
			f.command = inShell(f.command)
			forms = append(forms, f)
			continue
		}
		pattern := strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(arg, "pnpm:"), "npm:"), "**", "*")
		for _, name := range names {
			if matches(pattern, name) {
				forms = append(forms, r.packageScript(dir, dir, name, nil))
			}
		}
	}
	return r.sequence(forms)
}

// inWorkspaces reads a call that runs scripts in several packages. Only those that the change has touched are read.
func (r *reader) inWorkspaces(dir string, args []string) form {
	forms := []form{{tests: runsTests(args)}}
	for _, home := range r.workspaces {
		for _, arg := range args {
			name := arg[strings.LastIndexByte(arg, '=')+1:]
			if home != dir && r.hasScript(home, name) {
				forms = append(forms, r.packageScript(dir, home, name, nil))
			}
		}
	}
	f := r.sequence(forms)
	f.static = f.static || !f.tests && slices.ContainsFunc(args, isNamedStatic)
	f.opaque = true
	return f
}

// matches takes a malformed pattern for one that matches nothing.
func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}
