package toolchain

import (
	"embed"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// pythonHooks make pytest and unittest keep a journal. They load as sitecustomize, and not through PYTEST_PLUGINS,
// because pytest refuses to start if a script has taken a plugin off PYTHONPATH.
//
//go:embed pyhooks/*.py
var pythonHooks embed.FS

const (
	pythonReportsVariable = "ZL_PYTHON_REPORTS"
	pythonStopVariable    = "ZL_PYTHON_STOP_AT_FAILURE"
)

// addHooks reaches every pytest and unittest that the command starts, however it does that.
func (p python) addHooks(plan *Plan) error {
	plan.Env = plan.Env.With(pythonReportsVariable, "").With(pythonStopVariable, strconv.FormatBool(plan.StopsAtFailure))
	named := slices.ContainsFunc(plan.Calls(), func(call shell.Call) bool {
		return runsPytest(call.Args()) && !isIsolated(call.Args())
	})
	wanted := named && plan.Wants(report.JUnit()) || plan.wantsHiddenRunners() && plan.Project.HasExtension(".py")
	if !wanted && !strings.Contains(plan.Command, testFilesVariable) {
		return nil
	}
	scratch, err := plan.Scratch(p)
	if err != nil {
		return err
	}
	hooks := filepath.Join(scratch, "hooks")
	if err := writePythonHooks(hooks); err != nil {
		return err
	}
	plan.Env = plan.Env.Prepend("PYTHONPATH", hooks).With("ZL_ROOT", plan.Project.Dir)
	if wanted {
		plan.Env = plan.Env.With(pythonReportsVariable, scratch)
		plan.Sources = append(plan.Sources, Source{Format: pythonJournal(), Dir: scratch, Glob: "*.jsonl", Optional: !named})
	}
	if !mentions(plan.Project.Dir, plan.Command, "PYTHONPATH") {
		return nil
	}
	return keepHooksOnPath(plan, scratch, hooks)
}

func writePythonHooks(dir string) error {
	const pkg = "zl_hooks"
	if err := os.MkdirAll(filepath.Join(dir, pkg), 0o700); err != nil {
		return err
	}
	entries, err := pythonHooks.ReadDir("pyhooks")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source, err := pythonHooks.ReadFile(path.Join("pyhooks", entry.Name()))
		if err != nil {
			return err
		}
		target := filepath.Join(dir, pkg, entry.Name())
		if entry.Name() == "sitecustomize.py" {
			target = filepath.Join(dir, entry.Name())
		}
		if err := os.WriteFile(target, source, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// keepHooksOnPath puts the hooks back for a command that sets PYTHONPATH itself.
// A call that the command names gets a launcher in front, and a hidden one meets a shim.
func keepHooksOnPath(plan *Plan, scratch, hooks string) error {
	restore := "PYTHONPATH=" + shell.Quote(hooks) + `${PYTHONPATH:+` + string(os.PathListSeparator) + "$PYTHONPATH}\nexport PYTHONPATH\n"
	launcher := filepath.Join(scratch, "with-hooks")
	if err := writeScript(launcher, restore+`exec "$@"`+"\n"); err != nil {
		return err
	}
	calls, _ := shell.Calls(plan.Command) // the shell will name the fault
	slices.SortFunc(calls, func(a, b shell.Call) int { return b[0].Start - a[0].Start })
	for _, call := range calls {
		if at := pythonRunnerAt(call.Args()); at >= 0 {
			plan.insertBefore(call[at], shell.Quote(launcher))
		}
	}

	shims := filepath.Join(scratch, "bin")
	for _, program := range []string{"python", "python3", "pytest", "py.test", "coverage", "uv", "poetry", "tox"} {
		if _, err := exec.LookPath(program); err != nil {
			continue // a script may ask whether it is installed
		}
		if err := writeShim(shims, program, restore+"exec "+program+` "$@"`+"\n"); err != nil {
			return err
		}
	}
	plan.Env = plan.Env.Prepend("PATH", shims)
	return nil
}
