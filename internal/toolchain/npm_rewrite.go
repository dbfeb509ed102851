package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
)

// scriptRewriter writes the scripts of package.json out in the place of their calls, which saves the start of a package
// manager and lets single steps be dropped. What it does not fully understand stays as it is.
type scriptRewriter struct {
	root string
	// selection drops linters, type checks and coverage thresholds, if it is for tests only.
	// Every other step stays, since the tests may need what it builds.
	selection nodeSelection
	// bunShims is a folder that must stay first on PATH, or "".
	bunShims string

	dir   string
	depth int
}

// rewriteCommand returns the command itself if nothing would be left of it.
func (r scriptRewriter) rewriteCommand(command string) string {
	r.dir = "."
	opened := command
	if members := testMembers(r.root, command, 0); r.selection.TestsOnly && members != nil {
		texts := make([]string, len(members))
		for i, m := range members {
			texts[i] = m.text
		}
		opened = strings.Join(texts, " && ")
	}
	if rewritten := r.rewrite(opened); rewritten != "" {
		return rewritten
	}
	return command
}

// rewrite returns "" if nothing is left of the command.
func (r scriptRewriter) rewrite(command string) string {
	calls := shell.Plain(command)
	if calls == nil || r.depth > maxScriptDepth {
		return command
	}
	var kept []string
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
		if rewritten := r.rewriteCall(writtenCall{command, assignments, call}); rewritten != "" {
			kept = append(kept, rewritten)
		}
	}
	if strings.Contains(command[end:], "&&") {
		return command
	}
	return strings.Join(kept, " && ")
}

// writtenCall is a call within its command.
type writtenCall struct {
	command     string
	assignments string
	words       shell.Call
}

// from returns the text from a word on, with the quotes and expansions that it was written with.
func (c writtenCall) from(word int) string {
	if word == len(c.words) {
		return ""
	}
	return c.command[c.words[word].Start:c.words[len(c.words)-1].End]
}

func (c writtenCall) String() string { return c.assignments + c.from(0) }

func (r scriptRewriter) rewriteCall(call writtenCall) string {
	step := Step{Dir: r.dir, Args: call.words.Args()}
	script := parseScriptCall(step.Args)
	file := readPackageFile(filepath.Join(r.root, r.dir, script.dir))
	if _, found := file.Scripts[script.name]; found || script.inPackages {
		return r.rewriteScript(call, script, file)
	}
	if r.selection.TestsOnly {
		if isNodeLinter(step) || onlyReportsCoverage(step) {
			return ""
		}
		if covered := coveredCommand(step); covered > 0 {
			call.words = call.words[covered:]
			return r.rewriteCall(call)
		}
		if runsNodeTest(step) {
			return call.assignments + r.narrowNodeTest(call)
		}
		if runsProgram("turbo")(step) {
			return call.assignments + withoutLintTasks(call)
		}
	}
	if at := r.launchedRunner(step); at > 0 {
		return call.assignments + r.path() + " " + call.from(at)
	}
	if folder := path.Dir(step.Args[0]); r.bunShims != "" && step.program() == "bun" && runsBunTest(step) && folder != "." {
		return call.assignments + "PATH=" + shell.Quote(r.bunShims+":"+folder) + `:"$PATH" bun ` + call.from(1)
	}
	return call.String()
}

func onlyReportsCoverage(step Step) bool {
	reports := len(step.Args) > 1 && slices.Contains([]string{"check-coverage", "report"}, step.Args[1])
	return reports && slices.Contains(coverageTools, step.program())
}

// coveredCommand returns the word at which the command starts that a coverage tool runs, or -1.
func coveredCommand(step Step) int {
	// Through these options nyc also loads code that the tests need.
	loadsCode := step.program() == "nyc" && (slices.Contains(step.Args, "--require") || slices.Contains(step.Args, "-i"))
	if loadsCode || !slices.Contains(coverageTools, step.program()) {
		return -1
	}
	return slices.IndexFunc(step.Args, func(arg string) bool {
		return arg == "node" || slices.Contains(nodeRunners, arg) || slices.Contains(packageManagers, arg)
	})
}

var coverageThreshold = text.Pattern(`\s+--test-coverage-(?:lines|branches|functions)[= ]\d+`)

// narrowNodeTest does by options what the hooks cannot, since Node reads its own before it loads them.
func (r scriptRewriter) narrowNodeTest(call writtenCall) string {
	written := call.from(0)
	if len(r.selection.Names) > 0 && !strings.Contains(written, "--test-name-pattern") {
		flag := call.words[slices.Index(call.words.Args(), "--test")]
		flag.End -= call.words[0].Start
		written = insertAfter(written, flag, "--test-name-pattern="+r.selection.titlePattern())
	}
	return coverageThreshold().ReplaceAllString(written, "")
}

// withoutLintTasks drops the linters from the tasks of turbo, which stand before its options.
func withoutLintTasks(call writtenCall) string {
	var kept []string
	tasks := 0
	at := slices.IndexFunc(call.words, func(word shell.Word) bool { return nodeProgram(word.Text) == "turbo" }) + 1
	for ; at < len(call.words) && !strings.HasPrefix(call.words[at].Text, "-"); at++ {
		if word := call.words[at]; !namedLikeLinter(word.Text) {
			kept = append(kept, call.command[word.Start:word.End])
		}
		tasks++
	}
	if len(kept) == tasks {
		return call.from(0)
	}
	if len(kept) == 0 || slices.Equal(kept, []string{"run"}) {
		return "true"
	}
	program := call.command[call.words[0].Start:call.words[at-tasks-1].End]
	return strings.TrimSpace(program + " " + strings.Join(kept, " ") + " " + call.from(at))
}

// launchedRunner returns the word of an installed runner that a launcher only looks up, or 0.
func (r scriptRewriter) launchedRunner(step Step) int {
	if !slices.Contains([]string{"npx", "pnpm", "yarn"}, step.Args[0]) || r.hasManagerSettings() {
		return 0
	}
	at := 1
	if len(step.Args) > 1 && step.Args[1] == "exec" {
		at++
	}
	if at >= len(step.Args) || !slices.Contains(nodeRunners, step.Args[at]) && step.Args[at] != "bun" || !r.isInstalled(step.Args[at]) {
		return 0
	}
	return at
}

// rewriteScript rewrites the call of a script in package.json, with the scripts that run before and after it.
func (r scriptRewriter) rewriteScript(call writtenCall, script scriptCall, file packageFile) string {
	r.dir = path.Join(r.dir, script.dir)
	r.depth++
	runsTests := slices.ContainsFunc(nodeSteps(r.root, r.dir, file.Scripts[script.name]), runsNodeRunner)
	if r.selection.TestsOnly && namedLikeLinter(script.name) && !runsTests {
		return ""
	}
	events := []string{"pre" + script.name, script.name, "post" + script.name}
	readsManager := slices.ContainsFunc(events, func(event string) bool { return strings.Contains(file.Scripts[event], "npm_") })
	rest, isKnown := writtenRest(call, script)
	if script.inPackages || script.hasOptions || filepath.IsAbs(script.dir) || !isKnown || readsManager || r.hasManagerSettings() {
		return call.String()
	}
	var parts []string
	for _, event := range events {
		written := file.Scripts[event]
		if event == script.name && rest != "" {
			written += " " + rest
		}
		if rewritten := r.rewrite(written); rewritten != "" {
			parts = append(parts, "("+r.enter(script, call.assignments)+r.exports(file, event)+" && "+rewritten+"\n)")
		}
	}
	return strings.Join(parts, " && ")
}

// writtenRest returns the words for a script as they were written. It reports false if options stand among them.
func writtenRest(call writtenCall, script scriptCall) (string, bool) {
	at := len(call.words) - len(script.rest)
	return call.from(at), slices.Equal(call.words[at:].Args(), script.rest)
}

func (scriptRewriter) enter(script scriptCall, assignments string) string {
	entry := ""
	if assignments != "" {
		entry = "export " + assignments + "&& "
	}
	if script.dir != "" {
		entry += "cd " + shell.Quote(script.dir) + " && "
	}
	return entry
}

// hasManagerSettings reports whether scripts may rely on more of their package manager than exports gives them.
func (r scriptRewriter) hasManagerSettings() bool {
	options := []string{
		"node-options", "script-shell", "ignore-scripts", "pre-post-scripts", "node-version",
		"nodeOptions", "scriptShell", "PrePostScripts", "NodeVersion",
	}
	return slices.ContainsFunc(r.ancestors(), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, ".pnp.cjs"))
		settings := readText(dir, ".npmrc") + readText(dir, "pnpm-workspace.yaml")
		return err == nil || readText(dir, ".yarnrc.yml") != "" || containsAny(settings, options)
	})
}

func (r scriptRewriter) ancestors() []string {
	var dirs []string
	for dir := filepath.Join(r.root, r.dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func (r scriptRewriter) isInstalled(program string) bool {
	return slices.ContainsFunc(r.ancestors(), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "node_modules", ".bin", program))
		return err == nil
	})
}

// path is the assignment that puts the installed programs on PATH.
func (r scriptRewriter) path() string {
	var bins []string
	if r.bunShims != "" {
		bins = append(bins, r.bunShims)
	}
	for _, dir := range r.ancestors() {
		bins = append(bins, filepath.Join(dir, "node_modules", ".bin"))
	}
	return "PATH=" + shell.Quote(strings.Join(bins, ":")) + `:"$PATH"`
}

// exports sets the variables that a package manager gives to a script.
func (r scriptRewriter) exports(file packageFile, event string) string {
	return "export " + r.path() +
		" npm_lifecycle_event=" + shell.Quote(event) +
		" npm_package_name=" + shell.Quote(file.Name) +
		" npm_package_version=" + shell.Quote(file.Version)
}
