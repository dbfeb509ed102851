package toolchain

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// python is what pytest and unittest share: the interpreter, its environments and its packaging.
type python struct{}

func (python) Name() string { return "python" }

var pythonMissingName = text.Pattern(`(?s:AttributeError: module .*\n)(\S+):\d+: AttributeError`)

func (python) Conventions() Conventions {
	return Conventions{
		Harness: Paths{Names: []string{"tox.ini", "tox.toml", "noxfile.py", "setup.cfg", "pyproject.toml", "unittest.cfg",
			"sitecustomize.py"}},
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
	return withoutVariables(env, "PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTHONOPTIMIZE", "TOXENV", "TOX_SKIP_ENV", "TOX_OVERRIDE",
		"NOXSESSION", "INLINE_SNAPSHOT_DEFAULT_FLAGS", testFilesVariable, testNamesVariable)
}

func (p python) Prepare(plan *Plan) error {
	useOwnBytecode(plan)
	return p.addHooks(plan)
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
