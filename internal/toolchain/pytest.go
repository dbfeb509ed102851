package toolchain

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

type pytest struct{}

func (pytest) Name() string { return "pytest" }

func (pytest) Conventions() Conventions {
	return Conventions{
		Harness:   Paths{Names: []string{"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml"}},
		Artefacts: Paths{Folders: []string{".pytest_cache"}},
		Messages: report.Dialect{
			BuildErrors: []string{"collection failure"},
			JUnitFixes:  []func(report.JUnitCase, *report.Test){fixPytestCase},
		},
		IDSeparators: []string{".py::"},
	}
}

// fixPytestCase gives a test the id that pytest itself uses, and counts its line from one.
func fixPytestCase(c report.JUnitCase, test *report.Test) {
	module, isPython := strings.CutSuffix(c.File, ".py")
	if !isPython {
		return
	}
	if class, found := strings.CutPrefix(c.Class, strings.ReplaceAll(module, "/", ".")); found {
		test.ID = c.File + strings.ReplaceAll(class, ".", "::") + "::" + c.Name
	}
	if c.Line != "" {
		test.Line++
	}
}

func configuresPytest(folder Folder) bool {
	if folder.has("pytest.ini", "conftest.py", "tests/conftest.py") {
		return true
	}
	shared := []string{"pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"}
	return slices.ContainsFunc(shared, func(name string) bool { return strings.Contains(folder.read(name), "pytest") })
}

func (p pytest) Prepare(plan *Plan) error {
	// The caller's options could deselect tests. The project's options are in its own files.
	plan.Env = plan.Env.With("PYTEST_ADDOPTS", "")

	calls := plan.Calls()
	places := pytestWords(calls)
	if len(places) == 0 || !plan.Wants(report.JUnit()) {
		return nil
	}
	if own := pytestReportFile(calls); own != "" {
		dir := filepath.Join(plan.Project.Dir, workingDir(calls))
		plan.Sources = append(plan.Sources, Source{Format: report.JUnit(), Dir: dir, Glob: own})
		return nil
	}
	scratch, err := plan.Scratch(p)
	if err != nil {
		return err
	}
	for i, place := range slices.Backward(places) {
		file := filepath.Join(scratch, fmt.Sprintf("%03d.xml", i))
		// xunit1 is the variant that names each test's file and line.
		plan.Insert(place, "--continue-on-collection-errors", "-o", "junit_family=xunit1", "--junitxml="+file)
	}
	plan.Sources = append(plan.Sources, Source{Format: report.JUnit(), Dir: scratch, Glob: "*.xml"})
	return nil
}

// pytestWords returns the word that names pytest in each call that runs it.
func pytestWords(calls []shell.Call) []shell.Word {
	var words []shell.Word
	for _, call := range calls {
		for i, word := range call {
			program := shell.Program(word.Text)
			isRun := i == 0 || call[i-1].Text == "-m" || call[i-1].Text == "run"
			if isRun && (program == "pytest" || program == "py.test") {
				words = append(words, word)
				break
			}
		}
	}
	return words
}

// pytestReportFile returns the report file that the command itself asks for, or "".
func pytestReportFile(calls []shell.Call) string {
	for _, call := range calls {
		for i, word := range call {
			flag, value, joined := strings.Cut(word.Text, "=")
			if flag != "--junitxml" && flag != "--junit-xml" {
				continue
			}
			if !joined && i+1 < len(call) {
				value = call[i+1].Text
			}
			return filepath.ToSlash(filepath.Clean(value))
		}
	}
	return ""
}
