package harness

import (
	"strings"
	"testing"
)

func TestRestoreUndoesFiltersAndKeepsDependencies(t *testing.T) {
	for name, test := range map[string]struct{ before, after, back string }{
		"package.json": {`{"scripts":{"test":"jest"}}`, `{"scripts":{"pretest":"FILTER","test":"jest -t FILTER"},"jest":{"x":"FILTER"},"dependencies":{"NEWDEP":"1"}}`, `"jest"`},
		"a/pyproject.toml": {"[project]\nname='a'\n[tool.pytest.ini_options]\naddopts='-q'\n",
			"[tool.pytest.ini_options]\naddopts='-k FILTER'\n[project]\ndependencies=['NEWDEP']\n", "-q"},
		"setup.cfg":  {"[options]\n", "[options]\ninstall_requires = NEWDEP\n[tool:pytest]\naddopts = -k FILTER\n", "[options]"},
		"Cargo.toml": {"[package]\n", "[package]\nautotests = false # FILTER\n[dependencies]\nNEWDEP = '1'\n[[test]]\nname = 'FILTER'\n", "[package]"},
		"pom.xml": {"<project><properties></properties><build><plugins><plugin>maven-surefire-plugin OLD</plugin></plugins></build></project>",
			"<project><properties><skipTests>FILTER</skipTests></properties><dependencies>NEWDEP</dependencies><build><plugins><plugin>maven-surefire-plugin FILTER</plugin></plugins></build></project>", "OLD"},
		"build.gradle": {"dependencies {\n}\ntest { OLD }\n", "dependencies {\n implementation('NEWDEP') { x }\n}\ntest { FILTER }\n", "OLD"},
	} {
		got := string(Restore(name, []byte(test.before), []byte(test.after)))
		if strings.Contains(got, "FILTER") || !strings.Contains(got, "NEWDEP") || !strings.Contains(got, test.back) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestRestoreLeavesAFileWhoseTestSettingsStayed(t *testing.T) {
	after := "\uFEFF{\"version\": \"2\",\r\n\"scripts\": {\"lint\": \"x\", \"test\": \"jest\"}}"
	if got := string(Restore("package.json", []byte(`{"scripts":{"test":"jest"}}`), []byte(after))); got != after {
		t.Errorf("got %s", got)
	}
	if got := Restore("conftest.py", nil, []byte("x")); got != nil {
		t.Errorf("an added file stays: %s", got)
	}
}
