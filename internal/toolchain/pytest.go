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
		TestSupport: Paths{Extensions: []string{".ambr"}, Folders: []string{"__snapshots__"}},
		Harness:     Paths{Names: append(pytestSettingsFiles(), "conftest.py")},
		Artefacts:   Paths{Folders: []string{".pytest_cache"}},
		Messages: report.Dialect{
			BuildErrors: []string{"collection failure"},
			JUnitFixes:  []func(report.JUnitCase, *report.Test){fixPytestCase},
		},
		IDSeparators: []string{".py::"},
	}
}

func pytestSettingsFiles() []string {
	return []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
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
	if folder.has(pytestSettingsFiles()...) || folder.has("conftest.py", "tests/conftest.py") {
		return true
	}
	shared := []string{"pyproject.toml", "setup.cfg", "tox.ini", "tox.toml", "requirements.txt", "requirements-dev.txt"}
	return slices.ContainsFunc(shared, func(name string) bool { return strings.Contains(folder.read(name), "pytest") })
}

// Prepare asks for a JUnit report where Python is told to ignore the hooks, which read every other call.
func (p pytest) Prepare(plan *Plan) error {
	calls := plan.Calls()
	places := isolatedPytestWords(calls)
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

// isolatedPytestWords returns the word that names pytest in each call that the hooks cannot reach.
func isolatedPytestWords(calls []shell.Call) []shell.Word {
	var words []shell.Word
	for _, call := range calls {
		at := slices.IndexFunc(call, func(word shell.Word) bool { return shell.Program(word.Text) == "pytest" })
		if at >= 0 && runsPytest(call.Args()) && isIsolated(call.Args()) {
			words = append(words, call[at])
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
