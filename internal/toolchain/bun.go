package toolchain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// bun is bun test. It loads no preload of Node's, so npm installs a shim that asks it for its own report.
type bun struct{}

func (bun) Name() string { return "bun" }

func (bun) Conventions() Conventions {
	return Conventions{Harness: Paths{Names: []string{"bunfig.toml"}}}
}

func (bun) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsBunTest)
}

func runsBunTest(step Step) bool {
	args := withoutLaunchers(step.Args)
	return nodeProgram(args[0]) == "bun" && len(args) > 1 && args[1] == "test"
}

// installBunShim returns the folder of the shim, which it puts on PATH if there is a Bun to stand for.
func installBunShim(plan *Plan, scratch string, selection nodeSelection) (string, error) {
	shims := filepath.Join(scratch, "bun")
	if hasProgram(plan.Env, "bun") {
		plan.Env = plan.Env.Prepend("PATH", shims)
	}
	root, err := filepath.EvalSymlinks(plan.Project.Dir)
	if err != nil {
		return "", err
	}
	var files strings.Builder
	for _, file := range selection.Files {
		files.WriteString(filepath.Join(root, file) + "\n")
	}
	if err := os.WriteFile(filepath.Join(shims, "files"), []byte(files.String()), 0o600); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(shims, "names"), []byte(selection.namePattern()), 0o600); err != nil {
		return "", err
	}
	return shims, os.Chmod(filepath.Join(shims, "bun"), 0o700)
}

// bypassesBunShim reports whether Bun is called by its path, or is among the installed packages, which scripts put first on PATH.
func bypassesBunShim(root string, steps []Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool {
		isInstalled := scriptRewriter{root: root, dir: step.Dir}.isInstalled("bun")
		return runsBunTest(step) && (isInstalled || strings.Contains(step.Args[0], "/"))
	})
}
