package toolchain

import (
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/toolchain/report"
)

// nodeHooks holds a preload for every Node process, and the hooks by which it makes each runner report.
//
//go:embed nodehooks
var nodeHooks embed.FS

// hookSettings is what the hooks know of a run. It is a file beside them, since turbo drops unknown variables.
type hookSettings struct {
	Root string `json:"root"`
	// Option is the part of NODE_OPTIONS that loads the hooks, and Shims is the folder of PATH that restores it.
	Option string `json:"option"`
	Shims  string `json:"shims"`
	// PytestTest is the value of PYTEST_CURRENT_TEST outside the run. Any other means that a test started the process.
	PytestTest string   `json:"pytestTest"`
	TestsOnly  bool     `json:"testsOnly"`
	Files      []string `json:"files"`
	Linters    []string `json:"linters"`
}

func (n npm) Prepare(plan *Plan) error {
	selected, testsOnly := takeNodeSelection(plan)
	if testsOnly {
		plan.Command = withoutLinters(plan.Project.Dir, plan.Command)
	}
	steps := stepsOf(plan.Project.Dir, plan.Command)
	namesNodeTest := slices.ContainsFunc(steps, runsNodeTest)
	if !wantsNodeHooks(plan, steps) {
		return nil
	}
	scratch, err := plan.Scratch(n)
	if err != nil {
		return err
	}
	// Node gives a module the path without links, and the hooks compare paths.
	scratch, err = filepath.EvalSymlinks(scratch)
	if err != nil {
		return err
	}
	preload := filepath.ToSlash(filepath.Join(scratch, "preload.cjs"))
	settings := hookSettings{
		Root:       plan.Project.Dir,
		Option:     `--require "` + strings.ReplaceAll(preload, `"`, `\"`) + `"`,
		Shims:      filepath.Join(scratch, "bin"),
		PytestTest: plan.Env.Get("PYTEST_CURRENT_TEST"),
		TestsOnly:  testsOnly,
		Files:      selected,
		Linters:    linterPackages,
	}
	if err := writeNodeHooks(scratch, settings); err != nil {
		return err
	}
	plan.Env = plan.Env.With("NODE_OPTIONS", strings.TrimSpace(plan.Env.Get("NODE_OPTIONS")+" "+settings.Option))
	if canShimNode(plan.Env) {
		plan.Env = plan.Env.Prepend("PATH", settings.Shims)
	}
	plan.Sources = append(plan.Sources, Source{Format: nodeEvents(), Dir: scratch, Glob: "*.jsonl", Optional: !namesNodeTest})
	return nil
}

// wantsNodeHooks reports whether the command may reach a JavaScript runner whose results the check does not get otherwise.
func wantsNodeHooks(plan *Plan, steps []Step) bool {
	if !plan.Wants(report.JUnit()) {
		return false
	}
	if plan.Check.Report.Format != "" {
		// JUnit is declared, and only node --test without a reporter has no way of its own to print it.
		return slices.ContainsFunc(steps, func(step Step) bool {
			return runsNodeTest(step) && !containsAny(strings.Join(step.Args, " "), []string{"--test-reporter"})
		})
	}
	hasPackage := slices.ContainsFunc(plan.Project.Files, func(file git.File) bool { return filepath.Base(file.Path) == "package.json" })
	return slices.ContainsFunc(steps, func(step Step) bool {
		return runsNodeRunner(step) || slices.Contains(packageManagers, step.program()) || hasPackage && mayHideNodeRunner(step)
	})
}

// mayHideNodeRunner leaves out the programs of other languages, under which a JavaScript runner is started by a test.
func mayHideNodeRunner(step Step) bool {
	others := []string{"cd", "go", "cargo", "pytest", "python", "python3", "uv", "poetry", "rspec", "bundle", "phpunit", "ctest", "dotnet"}
	return !slices.Contains(others, step.program())
}

func writeNodeHooks(dir string, settings hookSettings) error {
	hooks, err := fs.Sub(nodeHooks, "nodehooks")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, hooks); err != nil {
		return err
	}
	data, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "settings.json"), data, 0o600); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(settings.Shims, "option"), []byte(settings.Option+"\n"), 0o600); err != nil {
		return err
	}
	return os.Chmod(filepath.Join(settings.Shims, "node"), 0o700)
}

// canShimNode reports whether there is a node for the shim to stand for.
func canShimNode(env Env) bool {
	return runtime.GOOS != "windows" && slices.ContainsFunc(filepath.SplitList(env.Get("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "node"))
		return err == nil
	})
}
