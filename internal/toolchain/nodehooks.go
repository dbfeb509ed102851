package toolchain

import (
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path"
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
	nodeSelection
	NamePattern    string `json:"namePattern"`
	StopsAtFailure bool   `json:"stopsAtFailure"`
	Root           string `json:"root"`
	// Option is the part of NODE_OPTIONS that loads the hooks, and Shims is the folder of PATH that restores it.
	Option string `json:"option"`
	Shims  string `json:"shims"`
}

func (n npm) Prepare(plan *Plan) error {
	selection := takeNodeSelection(plan)
	steps := nodeSteps(plan.Project.Dir, ".", plan.Command)
	reports := wantsNodeReport(plan, steps)
	if !reports && !selection.TestsOnly {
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
	if err := installNodeHooks(plan, scratch, selection); err != nil {
		return err
	}
	rewriter := scriptRewriter{root: plan.Project.Dir, selection: selection}
	namesBun := slices.ContainsFunc(steps, runsBunTest)
	if hasPOSIXShell() && (namesBun || hasProgram(plan.Env, "bun")) {
		rewriter.bunShims, err = installBunShim(plan, scratch, selection)
		if err != nil {
			return err
		}
	}
	if hasPOSIXShell() && (selection.TestsOnly || namesBun && bypassesBunShim(plan.Project.Dir, steps)) {
		plan.Command = rewriter.rewriteCommand(plan.Command)
	}
	if selection.TestsOnly {
		plan.written = plan.Command
		keepOutOfTurboCache(plan, scratch)
	}
	if reports {
		isDue := plan.Check.Report.Format != "" || slices.ContainsFunc(stepsOf(plan.Project.Dir, plan.written), startsNodeTest)
		reader := nodeReader{root: plan.Project.Dir, scratch: scratch, names: selection.Names}
		plan.Sources = append(plan.Sources, Source{Format: reader.format(), Dir: scratch, Glob: "*.jsonl", Optional: !isDue})
	}
	return nil
}

// wantsNodeReport reports whether the command may reach a JavaScript runner whose results the check does not get otherwise.
func wantsNodeReport(plan *Plan, steps []Step) bool {
	if !plan.Wants(report.JUnit()) {
		return false
	}
	if plan.Check.Report.Format != "" {
		// JUnit is declared, and only node --test without a reporter has no way of its own to print it.
		return slices.ContainsFunc(steps, func(step Step) bool {
			return runsNodeTest(step) && !strings.Contains(strings.Join(step.Args, " "), "--test-reporter")
		})
	}
	hasScripts := slices.ContainsFunc(plan.Project.Files, func(file git.File) bool { return path.Base(file.Path) == "package.json" })
	return slices.ContainsFunc(steps, func(step Step) bool {
		isNode := step.program() == "node" || slices.Contains(packageManagers, step.program())
		return isNode || runsNodeRunner(step) || hasScripts && mayHideNodeRunner(step)
	})
}

// mayHideNodeRunner leaves out the programs of other languages, under which a JavaScript runner is started by a test.
func mayHideNodeRunner(step Step) bool {
	others := []string{"cd", "go", "cargo", "pytest", "python", "python3", "uv", "poetry", "rspec", "bundle", "phpunit", "ctest", "dotnet"}
	return !slices.Contains(others, step.program())
}

func installNodeHooks(plan *Plan, scratch string, selection nodeSelection) error {
	settings := hookSettings{
		nodeSelection:  selection,
		NamePattern:    selection.namePattern(),
		StopsAtFailure: plan.StopsAtFailure,
		Root:           plan.Project.Dir,
		Option:         nodeRequireOption(filepath.Join(scratch, "preload.cjs")),
		Shims:          filepath.Join(scratch, "bin"),
	}
	plan.Env = plan.Env.With("NODE_OPTIONS", strings.TrimSpace(plan.Env.Get("NODE_OPTIONS")+" "+settings.Option))
	if hasPOSIXShell() && hasProgram(plan.Env, "node") {
		plan.Env = plan.Env.Prepend("PATH", settings.Shims)
	}
	return writeNodeHooks(scratch, settings)
}

func nodeRequireOption(file string) string {
	return `--require "` + strings.ReplaceAll(filepath.ToSlash(file), `"`, `\"`) + `"`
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

func hasPOSIXShell() bool { return runtime.GOOS != "windows" }

// hasProgram reports whether there is a program for a shim to stand for. A missing one must not seem to be there.
func hasProgram(env Env, name string) bool {
	return slices.ContainsFunc(filepath.SplitList(env.Get("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
