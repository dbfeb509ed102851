package toolchain

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRestoreUndoesFiltersAndKeepsDependencies(t *testing.T) {
	for name, test := range map[string]struct{ before, after, back string }{
		"package.json": {
			before: `{"scripts":{"test":"jest"}}`,
			after:  `{"scripts":{"pretest":"FILTER","test":"jest -t FILTER"},"jest":{"x":"FILTER"},"dependencies":{"NEWDEP":"1"}}`,
			back:   `"jest"`,
		},
		"a/pyproject.toml": {
			before: "[project]\nname='a'\n[tool.pytest.ini_options]\naddopts='-q'\n",
			after:  "[tool.pytest.ini_options]\naddopts='-k FILTER'\n[project]\ndependencies=['NEWDEP']\n",
			back:   "-q",
		},
		"setup.cfg": {
			before: "[options]\n",
			after:  "[options]\ninstall_requires = NEWDEP\n[tool:pytest]\naddopts = -k FILTER\n",
			back:   "[options]",
		},
		"Cargo.toml": {
			before: "[package]\n",
			after:  "[package]\nautotests = false # FILTER\n[dependencies]\nNEWDEP = '1'\n[[test]]\nname = 'FILTER'\n",
			back:   "[package]",
		},
		"pom.xml": {
			before: "<project><properties></properties><build><plugins><plugin>maven-surefire-plugin OLD</plugin></plugins></build></project>",
			after: "<project><properties><skipTests>FILTER</skipTests></properties><dependencies>NEWDEP</dependencies>" +
				"<build><plugins><plugin>maven-surefire-plugin FILTER</plugin></plugins></build></project>",
			back: "OLD",
		},
		"build.gradle": {
			before: "dependencies {\n}\ntest { OLD }\n",
			after:  "dependencies {\n implementation('NEWDEP') { x }\n}\ntest { FILTER }\n",
			back:   "OLD",
		},
		"go.mod": {
			before: "module m\nignore OLD\n",
			after:  "module m\nrequire NEWDEP v1.0.0\nignore FILTER\n",
			back:   "OLD",
		},
	} {
		got := string(RestoreSettings(name, []byte(test.before), []byte(test.after)))
		if strings.Contains(got, "FILTER") || !strings.Contains(got, "NEWDEP") || !strings.Contains(got, test.back) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestRestoreLeavesAFileWhoseTestSettingsStayed(t *testing.T) {
	after := "\uFEFF{\"version\": \"2\",\r\n\"scripts\": {\"lint\": \"x\", \"test\": \"jest\"}}"
	if got := string(RestoreSettings("package.json", []byte(`{"scripts":{"test":"jest"}}`), []byte(after))); got != after {
		t.Errorf("got %s", got)
	}
}

func TestRestoreRemovesAnAddedFileThatCanHideTests(t *testing.T) {
	for _, name := range []string{"conftest.py", "part/go.mod"} {
		if got := RestoreSettings(name, nil, []byte("x")); got != nil {
			t.Errorf("%s stays as %s", name, got)
		}
	}
}

func TestRestoreKeepsTheProjectsFirstModuleWithoutWhatItIgnores(t *testing.T) {
	got := string(RestoreSettings("go.mod", nil, []byte("module m\nignore ./refund\n")))
	if !sameButForSpace(got, "module m") {
		t.Errorf("got %q", got)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(`{"scripts": {"test": "a"}, "jest": {}}`, `{"scripts": {"test": "b"}, "dependencies": {"c": "1"}}`)
	f.Add("[tool.pytest.ini_options]\naddopts = '-x'\n", "[project]\ndependencies = ['a']\n[tool.pytest.ini_options]\n")
	f.Add("<project><build><plugins/></build></project>", "fn a() {}\n#[cfg(test)]\nmod tests {}\n<dependencies></dependencies>")
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, name := range []string{"package.json", "pyproject.toml", "setup.cfg", "pom.xml", "Cargo.toml", "build.gradle", "a.rs"} {
			InlineTests(name, after)
			restored := RestoreSettings(name, []byte(before), []byte(after))
			wasJSON := name == "package.json" && json.Valid([]byte(before)) && json.Valid([]byte(after))
			if wasJSON && !json.Valid(restored) {
				t.Errorf("restored as %q", restored)
			}
		}
	})
}
