package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// testsOnlyMark opens a command of which only the tests are to run, and is followed by the selected files, if any.
// To the shell it means nothing. It is resolved when the command runs, since a variant may have other scripts.
const testsOnlyMark = ": tests-only"

var (
	linterPrograms = []string{
		"eslint", "oxlint", "tslint", "jshint", "stylelint", "standard", "xo", "biome",
		"prettier", "oxfmt", "dprint", "tsd", "attw", "publint", "knip", "markdownlint",
	}
	// linterPackages are skipped by the hooks, behind the scripts that cannot be rewritten.
	linterPackages = []string{"eslint", "oxlint", "tslint", "stylelint", "standard", "xo", "@biomejs/biome", "oxfmt", "tsd", "publint"}

	linterName = lazyPattern(`(?i)(?:^|[^a-z])(?:(?:es)?lint|prettier|format|fmt|type-?check|(?:test|check)[:_-]typ(?:es?|ings))(?:$|[^a-z])`)
)

// selectNodeTests selects from a command that reaches a runner. The runner keeps the project's own flags and operands,
// and its hooks leave out the files that are not selected.
func selectNodeTests(project Project, command string, isRunner func(Step) bool) (Selection, bool) {
	if !slices.ContainsFunc(stepsOf(project.Dir, command), isRunner) {
		return Selection{}, false
	}
	return Selection{Template: testsOnlyMark + " " + filesPlaceholder + " && " + command}, true
}

// takeNodeSelection removes the mark from a plan's command, and returns the files behind it.
func takeNodeSelection(plan *Plan) (files []string, marked bool) {
	if !strings.HasPrefix(plan.Command, testsOnlyMark+" ") {
		return nil, false
	}
	calls, err := shell.Calls(plan.Command)
	if err != nil {
		return nil, false // the shell will name the fault
	}
	mark := calls[0]
	plan.Command = strings.TrimPrefix(plan.Command[mark[len(mark)-1].End:], " && ")
	return append(files, mark.Args()[2:]...), true
}

// withoutLinters returns a command without its linters, type checks and coverage thresholds. A script that holds any
// is written out in its place. Every other step stays, since the tests may need what it builds.
func withoutLinters(root, command string) string {
	if stripped := (scriptRewriter{root: root, dir: "."}).rewrite(command); stripped != "" {
		return stripped
	}
	return command
}

type scriptRewriter struct {
	root  string
	dir   string
	depth int
}

// rewrite returns "" if nothing is left of the command.
func (r scriptRewriter) rewrite(command string) string {
	calls := shell.Plain(command)
	if calls == nil || r.depth > maxScriptDepth {
		return command
	}
	var kept []string
	changed := false
	end := 0
	for _, call := range calls {
		assignments := strings.TrimLeft(command[end:call[0].Start], "& \t\n")
		if strings.Contains(assignments, "&&") {
			return command
		}
		end = call[len(call)-1].End
		if call[0].Text == "cd" && len(call) == 2 {
			r.dir = path.Join(r.dir, call[1].Text)
		}
		rewritten := r.rewriteCall(command, call, assignments)
		changed = changed || rewritten != assignments+command[call[0].Start:end]
		if rewritten != "" {
			kept = append(kept, rewritten)
		}
	}
	if !changed {
		return command
	}
	return strings.Join(kept, " && ")
}

func (r scriptRewriter) rewriteCall(command string, call shell.Call, assignments string) string {
	from := func(word int) string { return command[call[word].Start:call[len(call)-1].End] }
	step := Step{Dir: r.dir, Args: call.Args()}
	if written, isScript := r.rewriteScript(command, call, assignments); isScript {
		return written
	}
	if isNodeLinter(step) {
		return ""
	}
	if slices.Contains(coverageTools, step.program()) {
		if len(call) > 1 && slices.Contains([]string{"check-coverage", "report"}, call[1].Text) {
			return ""
		}
		// Through these options nyc also loads code that the tests need.
		loadsCode := slices.Contains(step.Args, "--require") || slices.Contains(step.Args, "-i")
		covered := slices.IndexFunc(step.Args, func(arg string) bool {
			return arg == "node" || slices.Contains(nodeRunners, arg) || slices.Contains(packageManagers, arg)
		})
		if covered > 0 && !(loadsCode && step.program() == "nyc") {
			return r.rewriteCall(command, call[covered:], assignments)
		}
	}
	if runsNodeTest(step) {
		return assignments + coverageThreshold().ReplaceAllString(from(0), "")
	}
	// In a script, installed programs are on PATH, and a package manager in front of one only costs time.
	launchesRunner := len(call) > 1 && call[0].Text == "pnpm" && slices.Contains(nodeRunners, call[1].Text)
	if launchesRunner && r.depth > 0 {
		return assignments + from(1)
	}
	return assignments + from(0)
}

var coverageThreshold = lazyPattern(`\s+--test-coverage-(?:lines|branches|functions)[= ]\d+`)

func isNodeLinter(step Step) bool {
	args := withoutLaunchers(step.Args)
	program := nodeProgram(args[0])
	checksTypes := slices.Contains([]string{"tsc", "tsgo", "vue-tsc"}, program) && slices.Contains(args, "--noEmit")
	isLintScript := !runsNodeRunner(step) && namedLikeLinter(path.Base(step.script()))
	return checksTypes || isLintScript || slices.Contains(linterPrograms, program)
}

func namedLikeLinter(name string) bool {
	return linterName().MatchString(name) && !containsAny(name, []string{"build", "gen", ".test.", ".spec."})
}

// rewriteScript rewrites the call of a script in package.json, with the scripts that run before and after it.
func (r scriptRewriter) rewriteScript(command string, call shell.Call, assignments string) (written string, isScript bool) {
	manager := call[0].Text
	if !slices.Contains(packageManagers, manager) {
		return "", false
	}
	words := slices.DeleteFunc(call.Args()[1:], func(word string) bool { return word == "--silent" || word == "-s" })
	name, rest := scriptName(manager, words)
	file := readPackageFile(filepath.Join(r.root, r.dir))
	script, found := file.Scripts[name]
	if !found {
		return "", false
	}
	if namedLikeLinter(name) && !slices.ContainsFunc(expandSteps(r.root, r.dir, script, 0), runsNodeRunner) {
		return "", true
	}
	unchanged := assignments + command[call[0].Start:call[len(call)-1].End]
	if len(rest) > 0 || r.needsManager(file, name) {
		return unchanged, true
	}

	inner := scriptRewriter{root: r.root, dir: r.dir, depth: r.depth + 1}
	var parts []string
	changed := false
	for _, event := range []string{"pre" + name, name, "post" + name} {
		rewritten := inner.rewrite(file.Scripts[event])
		changed = changed || rewritten != file.Scripts[event]
		if rewritten != "" {
			parts = append(parts, "("+r.exports(file, event, assignments)+" && "+rewritten+"\n)")
		}
	}
	if !changed {
		return unchanged, true
	}
	return strings.Join(parts, " && "), true
}

// needsManager reports whether a script relies on more of its package manager than exports gives it.
func (r scriptRewriter) needsManager(file packageFile, name string) bool {
	if strings.Contains(file.Scripts["pre"+name]+file.Scripts[name]+file.Scripts["post"+name], "npm_") {
		return true
	}
	for _, dir := range []string{r.root, filepath.Join(r.root, r.dir)} {
		// A file that is not there, or that the package manager cannot read either, sets nothing.
		settings, _ := os.ReadFile(filepath.Join(dir, ".npmrc"))
		_, err := os.Stat(filepath.Join(dir, ".yarnrc.yml"))
		if err == nil || containsAny(string(settings), []string{"node-options", "script-shell", "ignore-scripts", "pre-post-scripts"}) {
			return true
		}
	}
	return false
}

// exports sets the variables that a package manager gives to a script.
func (r scriptRewriter) exports(file packageFile, event, assignments string) string {
	var bins []string
	for dir := filepath.Join(r.root, r.dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		bins = append(bins, filepath.Join(dir, "node_modules", ".bin"))
	}
	return "export " + assignments + "PATH=" + shell.Quote(strings.Join(bins, ":")) + `:"$PATH"` +
		" npm_lifecycle_event=" + shell.Quote(event) +
		" npm_package_name=" + shell.Quote(file.Name) +
		" npm_package_version=" + shell.Quote(file.Version)
}
