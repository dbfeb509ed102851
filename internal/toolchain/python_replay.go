package toolchain

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

const printImportRoots = `
import os, sys
roots = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        roots += [os.path.dirname(p) for p in getattr(module, "MAPPING", {}).values()]
print("\n".join(os.path.realpath(r) for r in roots if r))
`

// PrepareReplay keeps the project's own environment, and puts the copy first on Python's path wherever an editable
// install or PYTHONPATH points into the user's tree.
func (python) PrepareReplay(ctx context.Context, replay *Replay) {
	if !replay.Project.HasExtension(".py") {
		return
	}
	steps := workingSteps(replay.Project.Dir, ".", replay.Command)
	interpreter := pythonUsedBy(replay.Project.Dir, steps)
	if environment := useToolEnvironment(ctx, replay, steps); environment != "" {
		interpreter = filepath.Join(environment, "bin", "python")
	}
	cmd := exec.CommandContext(ctx, interpreter, "-B", "-c", printImportRoots)
	cmd.Dir = replay.Project.Dir
	roots, _ := cmd.Output() // without Python there is no install to get ahead of
	var copies []string
	for root := range strings.Lines(string(roots)) {
		inside, err := filepath.Rel(replay.Top, strings.TrimSpace(root))
		if err == nil && filepath.IsLocal(inside) && !strings.Contains(inside, "site-packages") {
			copies = append(copies, filepath.Join(replay.CopyTop, inside))
		}
	}
	if len(copies) > 0 {
		replay.Env = replay.Env.Prepend("PYTHONPATH", copies...)
	}
}

// useToolEnvironment makes uv, poetry or pipenv run in the environment that the project has, and returns its folder.
// In the copy, uv would install the copy into it, and the others would make an empty one.
// A check's own setup is left to make the copy's environment.
func useToolEnvironment(ctx context.Context, replay *Replay, steps []Step) string {
	if len(replay.BuildSteps) > 0 {
		return ""
	}
	for _, step := range steps {
		args := withoutWrappers(step.Args)
		if !slices.Contains(args, "run") {
			continue
		}
		dir := filepath.Join(replay.Project.Dir, step.Dir)
		switch shell.Program(args[0]) {
		case "uv":
			environment := nearestEnvironment(dir, replay.Top)
			if environment != "" {
				replay.Env = replay.Env.With("UV_NO_SYNC", "1")
			}
			return environment
		case "poetry":
			return activate(ctx, replay, dir, args[0], "env", "info", "--path")
		case "pipenv":
			return activate(ctx, replay, dir, args[0], "--venv")
		}
	}
	return ""
}

// nearestEnvironment also finds that of a workspace, above its packages.
func nearestEnvironment(dir, top string) string {
	for ; readText(dir, ".venv", "pyvenv.cfg") == ""; dir = filepath.Dir(dir) {
		if len(dir) <= len(top) {
			return ""
		}
	}
	return filepath.Join(dir, ".venv")
}

// activate asks a tool where the project's environment is, and makes that the active one.
func activate(ctx context.Context, replay *Replay, dir, tool string, question ...string) string {
	cmd := exec.CommandContext(ctx, tool, question...)
	cmd.Dir = dir
	answer, _ := cmd.Output() // without an environment, the control shows that the tests cannot run
	environment := strings.TrimSpace(string(answer))
	if environment == "" || readText(environment, "pyvenv.cfg") == "" {
		return ""
	}
	replay.Env = replay.Env.With("VIRTUAL_ENV", environment).Prepend("PATH", filepath.Join(environment, "bin"))
	return environment
}

func pythonUsedBy(root string, steps []Step) string {
	interpreter := "python3"
	for _, step := range steps {
		args := withoutWrappers(step.Args)
		if len(args) == 0 {
			continue
		}
		program := args[0]
		if strings.Contains(program, "/") && !filepath.IsAbs(program) {
			program = filepath.Join(root, step.Dir, program)
		}
		path, err := exec.LookPath(program)
		switch {
		case err != nil:
		case isPythonInterpreter(shell.Program(program)):
			interpreter = path
		case pythonRunnerOf(args) != "" && !isPythonTool(shell.Program(program)):
			interpreter = filepath.Join(filepath.Dir(path), "python3")
		}
	}
	return interpreter
}
