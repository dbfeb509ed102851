package toolchain

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

var (
	packageManagers = []string{"npm", "pnpm", "yarn", "bun"}
	nodeRunners     = []string{"vitest", "mocha", "_mocha", "jest", "ava"}
	// coverageTools run the rest of their command, and may then fail it for a threshold.
	coverageTools = []string{"c8", "nyc"}
	// workspaceTools run a task in each package, and may replay its log from a cache.
	workspaceTools = []string{"turbo", "nx", "lerna"}
)

// packageFile is the part of package.json that its scripts can see.
type packageFile struct {
	Name    string            `json:"name"`
	Version string            `json:"version"`
	Scripts map[string]string `json:"scripts"`
}

// readPackageFile gives no scripts for a file that cannot be read. The package manager will name the fault.
func readPackageFile(dir string) packageFile {
	var file packageFile
	_ = json.Unmarshal([]byte(readText(dir, "package.json")), &file)
	return file
}

// Script returns a script of package.json, with those that run before and after it.
func (npm) Script(root string, step Step) string {
	if slices.Contains([]string{"npm-run-all", "npm-run-all2", "run-s", "run-p"}, step.program()) {
		return scriptsMatching(readPackageFile(filepath.Join(root, step.Dir)), step.operands())
	}
	call := parseScriptCall(step.Args)
	if call.name == "" || call.inPackages {
		return ""
	}
	scripts := readPackageFile(filepath.Join(root, step.Dir, call.dir)).Scripts
	if scripts[call.name] == "" {
		return ""
	}
	lines := []string{scripts["pre"+call.name], scripts[call.name], scripts["post"+call.name]}
	if call.dir != "" {
		lines = slices.Insert(lines, 0, "cd "+shell.Quote(call.dir))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " && ")
}

// scriptsMatching returns a command that calls the scripts which npm-run-all would.
func scriptsMatching(file packageFile, patterns []string) string {
	var calls []string
	for _, pattern := range patterns {
		for _, name := range slices.Sorted(maps.Keys(file.Scripts)) {
			// A bad pattern matches nothing.
			if matches, _ := path.Match(pattern, name); matches {
				calls = append(calls, "npm run "+shell.Quote(name))
			}
		}
	}
	return strings.Join(calls, " && ")
}

// scriptCall is what a package manager is asked to run. Its name is empty for any other command.
type scriptCall struct {
	name string
	// dir is the folder of the package, if an option names one. rest is added to the script.
	dir  string
	rest []string
	// inPackages says that the script is that of other packages in the workspace.
	inPackages bool
	// hasOptions says that the package manager has options whose effect is not known.
	hasOptions bool
}

func parseScriptCall(args []string) scriptCall {
	manager := shell.Program(args[0])
	if !slices.Contains(packageManagers, manager) || runsBunTest(Step{Args: args}) {
		return scriptCall{}
	}
	var call scriptCall
	words := args[1:]
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "--":
			call.rest = append(call.rest, words...)
			return call
		case strings.HasPrefix(word, "-") && (call.name == "" || manager == "npm"):
			words = call.takeOption(manager, word, words)
		case call.name != "":
			call.rest = append(call.rest, word)
		case word == "workspace" && len(words) > 0:
			call.inPackages = true
			words = words[1:]
		case word == "workspaces" || word == "foreach" || word == "recursive":
			call.inPackages = true
		case word == "t":
			call.name = "test"
		case word != "run" && word != "run-script":
			call.name = word
		}
	}
	return call
}

// takeOption notes an option of the package manager, and returns the words after it and its value.
func (c *scriptCall) takeOption(manager, word string, words []string) []string {
	option, value, hasValue := strings.Cut(word, "=")
	namesDir := slices.Contains([]string{"--prefix", "-C", "--dir", "--cwd"}, option)
	namesPackage := slices.Contains([]string{"--filter", "-F", "--workspace"}, option) || option == "-w" && manager == "npm"
	if (namesDir || namesPackage) && !hasValue && len(words) > 0 {
		value, words = words[0], words[1:]
	}
	switch {
	case namesDir:
		c.dir = value
	case namesPackage || slices.Contains([]string{"-r", "--recursive", "--workspaces", "-ws", "--ws"}, option):
		c.inPackages = true
	case option != "--silent" && option != "-s":
		c.hasOptions = true
	}
	return words
}

// withoutLaunchers returns a command from the program that it is about, without such as npx, cross-env or c8.
func withoutLaunchers(args []string) []string {
	launchers := slices.Concat(packageManagers, coverageTools, []string{"npx", "pnpx", "bunx", "corepack", "cross-env", "env", "dotenv"})
	program := shell.Program(args[0])
	if program == "node" && !slices.Contains(args, "--test") {
		launchers = append(launchers, "node")
	}
	if !slices.Contains(launchers, program) || program == "bun" && len(args) > 1 && args[1] == "test" {
		return args
	}
	others := []string{"node", "tsx", "tsc", "tsgo", "vue-tsc", "react-scripts", "craco"}
	known := slices.Concat(nodeRunners, nodeLinters, workspaceTools, packageManagers, others)
	at := slices.IndexFunc(args[1:], func(arg string) bool { return slices.Contains(known, nodeProgram(arg)) })
	if at < 0 {
		return args
	}
	return withoutLaunchers(args[1+at:])
}

// nodeProgram names an installed program, also if it is called by the path of its source.
func nodeProgram(word string) string {
	if strings.Contains(word, "node_modules/") {
		return strings.TrimSuffix(shell.Program(word), filepath.Ext(word))
	}
	return shell.Program(word)
}

func runsProgram(names ...string) func(Step) bool {
	return func(step Step) bool { return slices.Contains(names, nodeProgram(withoutLaunchers(step.Args)[0])) }
}

func runsNodeRunner(step Step) bool {
	return runsProgram(nodeRunners...)(step) || runsJest(step) || runsNodeTest(step) || runsBunTest(step)
}

// nodeSteps lists the programs of a command, also those in shell scripts and behind a launcher of a package manager.
func nodeSteps(root, dir, command string) []Step {
	var steps []Step
	walkScripts(root, dir, command, 0, func(step Step, script string) {
		steps = append(steps, step)
		if launched := withoutLaunchers(step.Args); script == "" && len(launched) < len(step.Args) {
			steps = append(steps, expandSteps(root, step.Dir, shell.Join(launched), 0)...)
		}
	})
	return steps
}
