package toolchain

import (
	"testing"

	"github.com/zl/zl/internal/git"
)

func TestScopeHolds(t *testing.T) {
	project := Project{Dir: t.TempDir(), Files: git.Tree{{Path: "tools/go.mod", Blob: "1"}}}
	cases := []struct {
		command, file string
		want          bool
	}{
		{"go test ./...", "a/a_test.go", true},
		{"go test ./...", "web/a.test.js", false},
		{"go test ./...", "tools/x/a_test.go", false},
		{"cd tools && go test ./...", "tools/x/a_test.go", true},
		{"cd web && npm test", "web/a.test.ts", true},
		{"cd web && npm test", "webapp/a.test.ts", false},
		{"go test ./... && python3 -m pytest", "tests/test_a.py", true},
		{"go vet ./... && sh run-tests.sh", "tests/test_a.py", true},
		{"just test", "tests/test_a.py", true},
	}
	for _, c := range cases {
		if got := ScopeOf(project, c.command).Holds(c.file); got != c.want {
			t.Errorf("%q holds %s = %v", c.command, c.file, got)
		}
	}
}

func TestScopeHeedsToxOnlyThroughTox(t *testing.T) {
	const tests, environments = "[tool.pytest.ini_options]\naddopts = '-q'\n", "[tool.tox]\nenv_list = ['py3']\n"
	cases := []struct {
		command string
		file    SettingsFile
		want    bool
	}{
		{"python3 -m pytest", SettingsFile{Name: "pyproject.toml", Old: tests + environments, New: tests}, false},
		{"python3 -m pytest", SettingsFile{Name: "pyproject.toml", Old: tests + environments, New: environments}, true},
		{"python3 -m pytest", SettingsFile{Name: "tox.ini", Old: "[testenv]\n"}, false},
		{"python3 -m pytest", SettingsFile{Name: "tox.ini", New: "[pytest]\n"}, true},
		{"python3 -m pytest", SettingsFile{Name: "conftest.py", New: "x = 1\n"}, true},
		{"uv run tox -e py3", SettingsFile{Name: "tox.ini", Old: "[testenv]\n"}, true},
		{"python3 -m nox", SettingsFile{Name: "noxfile.py", Old: "x = 1\n"}, true},
		{"just test", SettingsFile{Name: "tox.ini", Old: "[testenv]\n"}, true},
	}
	for _, c := range cases {
		if got := ScopeOf(Project{Dir: t.TempDir()}, c.command).Heeds(c.file); got != c.want {
			t.Errorf("%q heeds %+v = %v", c.command, c.file, got)
		}
	}
}
