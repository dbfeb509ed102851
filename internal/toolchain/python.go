package toolchain

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// python is what pytest and unittest share: the interpreter, its environments and its packaging.
type python struct{}

func (python) Name() string { return "python" }

var pythonMissingName = lazyPattern(`(?s:AttributeError: module .*\n)(\S+):\d+: AttributeError`)

func (python) Conventions() Conventions {
	return Conventions{
		Harness:      Paths{Names: []string{"tox.ini", "tox.toml", "noxfile.py", "setup.cfg", "pyproject.toml", "unittest.cfg", "sitecustomize.py"}},
		Interpreters: []string{"python", "python3"},
		Artefacts: Paths{
			Names:   []string{".coverage"},
			Endings: []string{".pyc"},
			Folders: []string{"__pycache__", ".mypy_cache", ".ruff_cache"},
		},
		Output:            Paths{Folders: []string{"htmlcov"}},
		DependencyLists:   []DependencyList{{File: "requirements.txt", Install: "python3 -m pip install -r requirements.txt"}},
		DependencyMarkers: []string{"pyvenv.cfg", "conda-meta"},
		DependencyCaches:  []string{"__pycache__"},
		HoldsProjectPath:  isEditableInstall,
		BuildFolders:      []string{".tox"},
		Messages: report.Dialect{
			BuildErrors:    []string{"ImportError", "ModuleNotFoundError", "SyntaxError"},
			MissingNames:   []report.Pattern{pythonMissingName},
			LibraryFolders: []string{"site-packages"},
		},
	}
}

func isEditableInstall(name string) bool {
	if strings.HasPrefix(path.Base(name), "_") {
		return path.Base(path.Dir(name)) == "site-packages"
	}
	return path.Ext(name) == ".pth" || path.Ext(name) == ".egg-link"
}

func (python) Detection() Detection {
	return Detection{
		Label:   "python",
		Markers: []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "requirements.txt"},
		Command: pythonTestCommand,
	}
}

func pythonTestCommand(folder Folder) string {
	if configuresPytest(folder) {
		return pythonInterpreter(folder) + " -m pytest"
	}
	tests := slices.DeleteFunc(folder.testFiles(), func(name string) bool {
		return path.Ext(name) != ".py" || strings.Contains(name, "testdata/")
	})
	if len(tests) == 0 || !ownsPythonTests(folder, tests) {
		return ""
	}
	interpreter := pythonInterpreter(folder)
	if slices.ContainsFunc(tests, func(name string) bool { return !strings.Contains(folder.read(name), "TestCase") }) {
		return interpreter + " -m pytest"
	}
	// unittest looks only into packages.
	if dir := path.Dir(tests[0]); dir != "." && !folder.has(dir+"/__init__.py") {
		return interpreter + " -m unittest discover -s " + shell.Quote(dir)
	}
	return interpreter + " -m unittest"
}

// ownsPythonTests tells a suite from stray Python tests deep in another language's project.
func ownsPythonTests(folder Folder, tests []string) bool {
	if folder.has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt") {
		return true
	}
	if len(Parts(folder.Files, []string{"pyproject.toml", "setup.py"})) > 0 {
		return false
	}
	return slices.ContainsFunc(tests, func(name string) bool {
		return strings.Count(name, "/") < 2 || strings.HasPrefix(name, "tests/")
	})
}

func pythonInterpreter(folder Folder) string {
	for _, venv := range []string{".venv", "venv"} {
		if folder.read(venv+"/pyvenv.cfg") != "" {
			return venv + "/bin/python"
		}
	}
	return "python3"
}

// CleanEnv drops the caller's options, which could deselect tests or turn off assert. The project's own are in its files.
func (python) CleanEnv(_ context.Context, _ Project, env Env) Env {
	return withoutVariables(env, "PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTHONOPTIMIZE", "TOXENV", "TOX_SKIP_ENV",
		testFilesVariable, testNamesVariable)
}

func (p python) Prepare(plan *Plan) error {
	discardBytecode(plan)
	return p.addHooks(plan)
}

// discardBytecode keeps Python from running stale bytecode, which it judges by size and mtime alone.
// The project's bytecode is discarded, and that of libraries stays.
func discardBytecode(plan *Plan) {
	dir := plan.Project.Dir
	cache := filepath.Join(plan.CacheDir, "pycache")
	projectCache := filepath.Join(cache, strings.TrimPrefix(dir, filepath.VolumeName(dir)))
	entries, _ := os.ReadDir(projectCache) // the first run has none
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(dir, entry.Name(), "pyvenv.cfg")); err != nil {
			_ = os.RemoveAll(filepath.Join(projectCache, entry.Name()))
		}
	}
	// The hooks of earlier runs lay in folders that are gone.
	temp := filepath.Dir(plan.TempDir)
	tempCache := filepath.Join(cache, strings.TrimPrefix(temp, filepath.VolumeName(temp)))
	entries, _ = os.ReadDir(tempCache)
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(temp, entry.Name())); err != nil {
			_ = os.RemoveAll(filepath.Join(tempCache, entry.Name()))
		}
	}
	plan.Env = plan.Env.With("PYTHONPYCACHEPREFIX", cache)
}

const printImportRoots = `
import os, sys
roots = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        roots += [os.path.dirname(p) for p in getattr(module, "MAPPING", {}).values()]
print("\n".join(os.path.realpath(r) for r in roots if r))
`

// PrepareReplay puts the copy first on Python's path wherever an editable install points into the user's tree.
func (python) PrepareReplay(ctx context.Context, replay *Replay) {
	if !replay.Project.HasExtension(".py") {
		return
	}
	interpreter := pythonUsedBy(stepsOf(replay.Project.Dir, replay.Command))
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

func pythonUsedBy(steps []Step) string {
	interpreter := "python3"
	for _, step := range steps {
		if strings.HasPrefix(step.program(), "python") {
			interpreter = step.Args[0]
		}
		if step.program() != "pytest" {
			continue
		}
		if launcher, err := exec.LookPath(step.Args[0]); err == nil {
			interpreter = filepath.Join(filepath.Dir(launcher), "python3")
		}
	}
	return interpreter
}

func (python) RestoreSettings(file SettingsFile) (string, bool) {
	switch file.Name {
	case "pyproject.toml":
		return copyParts(file.Old, file.New, sectionsNamed("tool.pytest", "tool.tox", "tool.coverage", "tool.hatch.envs.hatch-test"), ""), true
	case "setup.cfg":
		return copyParts(file.Old, file.New, sectionsNamed("tool:pytest", "tox:", "testenv"), ""), true
	}
	return "", false
}
