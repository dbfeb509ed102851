// Package runners knows the common test runners: how to get a report and a
// fresh result from each, and how to make it run only some tests.
package runners

import (
	_ "embed"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/evidence/internal/report"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

//go:embed node-reporter.mjs
var nodeReporter []byte

// Place is where a command runs.
type Place struct {
	Dir     string
	Scratch string // an empty folder for this run
	Cache   string // a folder that outlasts it
	Env     Env
}

// Plan is a command as zl runs it.
type Plan struct {
	Command string
	Env     Env
	// Format is empty if there will be no report. The report comes on stdout
	// unless Glob, below GlobDir, names its files.
	Format, GlobDir, Glob string
}

// Prepare adds to command what makes a known runner report its tests and ignore cached results.
func Prepare(check planning.Check, command string, place Place) (Plan, error) {
	plan := Plan{Command: command, Env: slices.Clone(place.Env), Format: check.Report.Format, GlobDir: place.Dir, Glob: check.Report.Path}
	plan.Env = freshPython(plan.Env, place)
	if plan.Format == "none" {
		plan.Format = ""
		return plan, nil
	}
	wants := func(format string) bool {
		return check.Tests && plan.Format == "" || plan.Format == format && plan.Glob == ""
	}
	calls := shell.Plain(command)
	inScratch := func() { plan.Format, plan.GlobDir, plan.Glob = report.JUnit, place.Scratch, "*.xml" }
	switch {
	case wants(report.GoJSON) && slices.ContainsFunc(calls, isGoTest):
		plan.Format = report.GoJSON
		plan.Command = insert(command, calls, func(call shell.Call, _ int) (int, string) {
			if !isGoTest(call) {
				return 0, ""
			}
			return call[goTestFlags(call)-1].End, " -json"
		})
	case wants(report.JUnit) && slices.ContainsFunc(calls, func(call shell.Call) bool { return pytestAt(call) >= 0 }):
		inScratch()
		plan.Command = insert(command, calls, func(call shell.Call, i int) (int, string) {
			if pytestAt(call) < 0 {
				return 0, ""
			}
			// xunit1 is the variant that names each test's file and line.
			file := filepath.Join(place.Scratch, strings.Repeat("p", i+1)+".xml")
			return call[pytestAt(call)].End, " --continue-on-collection-errors -o junit_family=xunit1 " + shell.Quote("--junitxml="+file)
		})
		if own := junitFlag(calls); own != "" {
			plan.Command, plan.GlobDir, plan.Glob = command, filepath.Join(place.Dir, workingDir(calls)), own
		}
	case wants(report.JUnit) && runsNodeTest(expandScripts(place.Dir, command)):
		inScratch()
		return plan, plan.addNodeReporter(place)
	case wants(report.JUnit) && slices.ContainsFunc(calls, isMavenTest):
		plan.Format, plan.Glob = report.JUnit, "**/target/{surefire,failsafe}-reports/TEST-*.xml"
	}
	return plan, nil
}

func insert(command string, calls []shell.Call, addition func(call shell.Call, index int) (at int, words string)) string {
	for i, call := range slices.Backward(calls) {
		at, words := addition(call, i)
		command = command[:at] + words + command[at:]
	}
	return command
}

// workingDir follows a leading cd.
func workingDir(calls []shell.Call) string {
	if len(calls) > 0 && len(calls[0]) == 2 && calls[0][0].Text == "cd" {
		return calls[0][1].Text
	}
	return "."
}

func isMavenTest(call shell.Call) bool {
	return slices.Contains([]string{"mvn", "mvnw"}, shell.Program(call[0].Text)) && slices.ContainsFunc(call.Args(), func(arg string) bool {
		return slices.Contains([]string{"test", "verify", "package", "install"}, arg)
	})
}

// Step is a program that a command runs, with the folder it runs in.
type Step struct {
	Dir  string
	Args []string
}

// expandScripts lists the programs that command runs, looking into package.json scripts.
func expandScripts(root, command string) []Step { return expand(root, ".", command, 0) }

func expand(root, dir, command string, depth int) []Step {
	calls, _ := shell.Calls(command)
	dir = path.Join(dir, workingDir(calls))
	var steps []Step
	for _, call := range calls {
		args := call.Args()
		steps = append(steps, Step{dir, args})
		words := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return arg == "run" || arg == "run-script" || strings.HasPrefix(arg, "-") })
		if slices.Contains([]string{"npm", "pnpm", "yarn"}, shell.Program(args[0])) && len(words) > 0 && depth < 4 {
			var pkg struct{ Scripts map[string]string }
			data, _ := os.ReadFile(filepath.Join(root, dir, "package.json"))
			_ = json.Unmarshal([]byte(text.Decode(data)), &pkg) // the package manager will name the fault
			steps = append(steps, expand(root, dir, pkg.Scripts[words[0]], depth+1)...)
		}
	}
	return steps
}

// Scripts lists the project's own scripts through which command runs the tests.
// They are harness as much as a Makefile is.
func Scripts(root, command string) []string {
	var scripts []string
	for _, step := range expandScripts(root, command) {
		script := step.Args[0]
		operands := slices.DeleteFunc(slices.Clone(step.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		switch program := shell.Program(script); {
		case len(operands) > 0 && slices.Contains([]string{"sh", "bash", "zsh", "dash", "node", "python", "python3", "ruby", "perl"}, program):
			script = operands[0]
		case !strings.Contains(script, "/"):
			continue
		}
		// A check may also run the product itself, which is no harness.
		if slices.ContainsFunc([]string{"test", "check", "verify", "ci", "spec", "run"}, func(word string) bool {
			return slices.ContainsFunc(strings.Split(text.Slug(script, len(script)), "-"), func(part string) bool { return strings.HasPrefix(part, word) })
		}) {
			scripts = append(scripts, path.Join(step.Dir, script))
		}
	}
	return scripts
}

func runsNodeTest(steps []Step) bool {
	found := false
	for _, step := range steps {
		if slices.ContainsFunc(step.Args, func(arg string) bool { return strings.HasPrefix(arg, "--test-reporter") }) {
			return false // node wants a destination for every reporter, or for none
		}
		found = found || slices.Contains([]string{"node", "tsx"}, shell.Program(step.Args[0])) && slices.Contains(step.Args, "--test")
	}
	return found
}

// addNodeReporter uses a reporter of zl's own, since node's JUnit names no files
// and counts an empty test file as a passing test.
func (p *Plan) addNodeReporter(place Place) error {
	reporter := filepath.Join(place.Scratch, "reporter.mjs")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(reporter), "/")}
	options := slices.DeleteFunc(strings.Fields(p.Env.Get("NODE_OPTIONS")), func(option string) bool { return strings.HasPrefix(option, "--test-") })
	options = append(options, "--test-reporter=spec", "--test-reporter-destination=stdout",
		"--test-reporter="+address.String(), "--test-reporter-destination=stderr")
	p.Env = p.Env.With("NODE_OPTIONS", strings.Join(options, " ")).With("ZL_ROOT", place.Dir)
	return os.WriteFile(reporter, nodeReporter, 0o600)
}

// Env is a process's environment.
type Env []string

// Get returns a variable's value.
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// With returns the environment with a variable set.
func (e Env) With(name, value string) Env { return append(slices.Clip(e), name+"="+value) }
