package checkform

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// The bounds end the search in scripts that call one another.
const (
	maxDepth   = 8
	maxScripts = 300
)

// reader follows a command through the scripts of one version of a project.
type reader struct {
	version    Version
	workspaces []string
	// hasTests says that the check runs tests, which are to be left out.
	hasTests bool
	// running is the shell script that is being read.
	running string
	depth   int
	scripts int
}

func read(command string, hasTests bool, version Version, workspaces []string) form {
	r := reader{version: version, workspaces: workspaces, hasTests: hasTests}
	f := r.script(".", command)
	switch {
	case !hasTests:
		f.command = command
	case !f.static:
		f.command = ""
	}
	return f
}

// step is a call, with what it is made of.
type step struct {
	form
	call      shell.Call
	isUtility bool
}

// script reads shell text that starts in a folder.
func (r *reader) script(dir, source string) form {
	calls, err := shell.Calls(source)
	if err != nil || r.depth == maxDepth || r.scripts == maxScripts {
		return form{opaque: true}
	}
	r.scripts++
	r.depth++
	defer func() { r.depth-- }()

	var steps []step
	for _, call := range calls {
		args := call.Args()
		if len(args) == 2 && args[0] == "cd" && !strings.ContainsAny(args[1], "$`") {
			dir = path.Join(dir, args[1])
		}
		steps = append(steps, step{form: r.call(dir, args), call: call, isUtility: slices.Contains(utilities, args[0])})
	}
	var whole form
	for _, s := range steps {
		r.add(&whole, s.form)
	}
	whole.command = withoutTests(source, steps)
	return whole
}

// add makes one form a part of another. Of what only runs tests, nothing else is kept.
func (r *reader) add(whole *form, f form) {
	if r.hasTests && f.tests && !f.static {
		f = form{tests: true}
	}
	whole.include(f)
}

// sequence joins the forms of scripts that run one after another, each in a shell of its own.
func (r *reader) sequence(forms []form) form {
	var whole form
	var commands []string
	for _, f := range forms {
		r.add(&whole, f)
		if f.static {
			commands = append(commands, f.command)
		}
	}
	whole.command = inShell(strings.Join(commands, " && "))
	return whole
}

// inShell makes one call of shell text.
func inShell(source string) string { return "sh -c " + shell.Quote(source) }

// enter returns the start of a command that goes from one folder of the project to another.
func enter(from, to string) string {
	if from == to {
		return ""
	}
	return "cd " + shell.Quote(path.Join(toRoot(from), to)) + " && "
}

func toRoot(dir string) string {
	if dir == "." {
		return "."
	}
	return strings.Repeat("../", strings.Count(dir, "/")) + ".."
}

// withoutTests puts a call that does nothing in the place of each test run, and of what follows the last lint or type step.
// The rest of the text stays, so that a step whose failure was ignored is still ignored.
func withoutTests(source string, steps []step) string {
	lastStatic := -1
	for i, s := range steps {
		if s.static {
			lastStatic = i
		}
	}
	var out strings.Builder
	copied := 0
	for i, s := range steps {
		start := s.call[0].Start
		replacement := ":"
		switch {
		case start < copied:
			continue
		case s.static && s.tests:
			replacement = s.command
		case s.static, s.isUtility, !s.tests && i < lastStatic:
			continue
		}
		out.WriteString(source[copied:start] + replacement)
		copied = s.call[len(s.call)-1].End
	}
	return out.String() + source[copied:]
}

// call reads one program with its arguments. The form's command counts only if it has both tests and other steps.
func (r *reader) call(dir string, args []string) form {
	for at := range args {
		if at > 0 && !slices.Contains(wrappers, programOf(args[0])) {
			break
		}
		if slices.Contains(testRunners, programOf(args[at])) && !r.hasScript(dir, args[at]) {
			return form{tests: true, opaque: true}
		}
		if f, known := r.program(dir, args[at:]); known {
			return f
		}
	}
	if slices.Contains(utilities, args[0]) {
		return form{}
	}
	return form{tests: runsTests(args), opaque: true}
}

func (r *reader) program(dir string, args []string) (f form, known bool) {
	if t := toolAt(args); t != nil {
		return toolForm(t, dir, args), true
	}
	switch programOf(args[0]) {
	case "npm", "pnpm", "yarn", "bun":
		return r.packageManager(dir, args)
	case "run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently":
		return r.scriptList(dir, args[1:]), true
	case "turbo", "lerna", "nx":
		return r.inWorkspaces(dir, args[1:]), true
	case "make", "gmake":
		return r.make(dir, args[1:]), true
	case "sh", "bash", "dash", "zsh":
		return r.shellCall(dir, args)
	case "node", "tsx", "ts-node", "python", "python3", "ruby", "perl", "source", ".":
		operands := shell.Operands(args[1:])
		if len(operands) > 0 && !slices.Contains(args, "--test") {
			return r.scriptFile(dir, "", operands)
		}
	}
	if strings.Contains(args[0], "/") {
		return r.scriptFile(dir, "", args)
	}
	return form{}, false
}

func toolForm(t *tool, dir string, args []string) form {
	f := form{tools: []*tool{t}, dirs: []string{dir}, static: true, opaque: t.runsOthers}
	if len(t.files)+len(t.sections) == 0 {
		return f
	}
	for i, arg := range args {
		option, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if slices.Contains(settingsOptions, option) {
			f.named = append(f.named, path.Join(dir, value))
		}
	}
	return f
}

func (r *reader) shellCall(dir string, args []string) (form, bool) {
	operands := shell.Operands(args[1:], "-o")
	if len(operands) == 0 {
		return form{}, false
	}
	options := args[:slices.Index(args[1:], operands[0])+1]
	if !slices.ContainsFunc(options[1:], func(option string) bool { return strings.HasSuffix(option, "c") }) {
		return r.scriptFile(dir, shell.Join(options), operands)
	}
	f := r.script(dir, operands[0])
	f.command = shell.Join(slices.Concat(options, []string{f.command}, operands[1:]))
	return f, true
}

// scriptFile reads a file of the project that a call runs. interpreter is empty unless the call names a shell.
func (r *reader) scriptFile(dir, interpreter string, args []string) (form, bool) {
	name := path.Join(dir, args[0])
	// A script reaches its neighbours through an expansion that stands for its own folder.
	if strings.HasPrefix(args[0], "$") && r.running != "" {
		name = path.Join(path.Dir(r.running), args[0][strings.LastIndexAny(args[0], ")}")+1:])
	}
	source := strings.ReplaceAll(r.version(name), "\r\n", "\n")
	if interpreter == "" {
		interpreter = shellOf(name, source)
	}
	if source == "" || !isTooling(name, interpreter != "") {
		return form{}, false
	}
	f := form{opaque: true, tests: runsTests([]string{name})}
	if interpreter != "" {
		caller := r.running
		r.running = name
		f = r.script(dir, source)
		r.running = caller
		inlined := strings.NewReplacer("${BASH_SOURCE[0]}", "$0", "$BASH_SOURCE", "$0").Replace(f.command)
		f.command = interpreter + " -c " + shell.Join(slices.Concat([]string{inlined}, args))
	}
	r.addPart(&f, name, withoutComments(source), isNamedStatic(path.Base(name)))
	return f, true
}

// addPart adds the text that a form was read from.
func (r *reader) addPart(f *form, file, text string, namedStatic bool) {
	if namedStatic && !f.static && !f.tests {
		f.static = true
	}
	f.parts = slices.Insert(f.parts, 0, part{file: file, text: text, mixed: f.tests && r.hasTests})
}

// shellOf names the shell that runs a script, or returns "" if it is no shell script.
func shellOf(name, source string) string {
	firstLine, _, _ := strings.Cut(source, "\n")
	hasInterpreter := strings.HasPrefix(firstLine, "#!")
	stopsAtErrors := ""
	if hasInterpreter && strings.Contains(firstLine, " -e") {
		stopsAtErrors = " -e"
	}
	switch {
	case hasInterpreter && hasWord(firstLine, "bash"), path.Ext(name) == ".bash":
		return "bash" + stopsAtErrors
	case hasInterpreter && hasWord(firstLine, "sh", "dash"), path.Ext(name) == ".sh":
		return "sh" + stopsAtErrors
	}
	return ""
}

// isTooling tells a script of the check from the product itself, which a check may also run.
func isTooling(name string, isShell bool) bool {
	folder, _, _ := strings.Cut(name, "/")
	switch {
	case hasWord(path.Dir(name), "modules", "venv", "vendor"):
		return false
	case isNamedStatic(path.Base(name)), hasWord(path.Base(name), "check", "checks", "verify", "validate", "ci", "build", "test", "tests"):
		return folder != "src" && folder != "lib"
	case isShell:
		return !slices.Contains([]string{"src", "lib", "bin"}, folder)
	}
	return hasWord(path.Dir(name), "scripts", "script", "tools", "hack", "ci", "github")
}
