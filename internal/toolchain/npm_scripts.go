package toolchain

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

var (
	packageManagers = []string{"npm", "pnpm", "yarn", "bun"}
	nodeRunners     = []string{"vitest", "mocha", "_mocha", "jest", "ava"}
	// coverageTools run the rest of their command, and may then fail it for a threshold.
	coverageTools = []string{"c8", "nyc"}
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
	if data, err := os.ReadFile(filepath.Join(dir, "package.json")); err == nil {
		_ = json.Unmarshal([]byte(text.Decode(data)), &file)
	}
	return file
}

func (npm) Script(root string, step Step) string {
	if !slices.Contains(packageManagers, step.program()) {
		return ""
	}
	name, _ := scriptName(step.program(), step.operands())
	return readPackageFile(filepath.Join(root, step.Dir)).Scripts[name]
}

// scriptName returns the script that a package manager's words would run, and the words after its name.
func scriptName(manager string, words []string) (name string, rest []string) {
	switch {
	case len(words) == 0:
		return "", nil
	case len(words) > 1 && (words[0] == "run" || words[0] == "run-script"):
		return words[1], words[2:]
	case manager == "bun" && words[0] == "test":
		return "", nil // Bun's own runner
	case words[0] == "t":
		return "test", words[1:]
	}
	return words[0], words[1:]
}

// withoutLaunchers returns a command from the program that it is about, without such as npx, cross-env or c8.
func withoutLaunchers(args []string) []string {
	launchers := slices.Concat(packageManagers, coverageTools, []string{"npx", "pnpx", "bunx", "corepack", "cross-env", "env", "dotenv"})
	program := shell.Program(args[0])
	if program == "node" && !slices.Contains(args, "--test") {
		launchers = append(launchers, "node")
	}
	if !slices.Contains(launchers, program) {
		return args
	}
	known := slices.Concat(nodeRunners, linterPrograms, []string{"node", "tsx", "tsc", "tsgo", "bun", "turbo", "nx", "lerna"})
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

func runsNodeRunner(step Step) bool { return runsProgram(nodeRunners...)(step) || runsNodeTest(step) }
