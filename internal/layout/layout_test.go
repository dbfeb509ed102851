package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zl/zl/planning"
)

func rolesOf(policy planning.Policy, name string) string {
	var roles []string
	add := func(role string, has bool) {
		if has {
			roles = append(roles, role)
		}
	}
	add("runnable", Runnable(name))
	add("test", Test(policy, name))
	add("harness", Harness(policy, name))
	add("artefact", Artefact(name))
	add("output", Output(name))
	add("prose", Prose(policy, name))
	add("document", Document(policy, name))
	return strings.Join(roles, " ")
}

func checkRoles(t *testing.T, policy planning.Policy, table map[string][]string) {
	t.Helper()
	for want, names := range table {
		for _, name := range names {
			if got := rolesOf(policy, name); got != want {
				t.Errorf("%s: roles %q, want %q", name, got, want)
			}
		}
	}
}

func TestRolesByName(t *testing.T) {
	checkRoles(t, planning.Policy{}, map[string][]string{
		"": {
			"main.go", "test_a.go", "a_test.java", "Contest.java", "FeeTest.py", "src/report.js", "latest/a.py",
			"spec/api.yaml", "go.mod", "requirements-dev.txt", "docs/conf.py", "tests",
		},
		"runnable test": {
			"a_test.go", "pkg/test_a.py", "tests.py", "a.test.ts", "a.spec.JSX", "a_spec.rb", "test-a.sh",
			"FeeTest.java", "FeeIT.kt", "FeeTests.cs", "FeeTest.php", "FeeSpec.swift", "t/a.t", "a.bats",
		},
		"test": {
			"tests/helper.py", "a/testdata/in.md", "__mocks__/fs.js", "a.snap", "a.golden", "a.js.snapshot", "spec/helper.rb",
		},
		"test harness": {"tests/conftest.py"},
		"harness": {
			"Makefile", "rules.mk", "web/package.json", "go.work", "pyproject.toml", "jest.config.ts", ".mocharc.yml",
			"a/.cargo/config.toml", "pom.xml", "build.gradle.kts", "CMakeLists.txt", ".rspec", "phpunit.xml.dist",
		},
		"artefact":        {".DS_Store", "tests/__pycache__/test_a.pyc", ".pytest_cache/v/x"},
		"artefact output": {"coverage.out", ".coverage"},
		"output":          {"run.log", "dist/a.js", "target/A.class", "junit.xml"},
		"prose document":  {"README.md", "a/b.PDF", "docs/flow.png", "design/a.txt"},
		"document":        {"notes.txt", "docs/a.html"},
	})
}

func TestSettingsAddAndRemoveRoles(t *testing.T) {
	policy := planning.Policy{
		Tests:     planning.Tests{Files: []string{"qa", "!tests/tools"}, Harness: []string{"ci/*.sh", "!Makefile"}},
		Documents: []string{"manual"},
	}
	checkRoles(t, policy, map[string][]string{
		"":               {"tests/tools/gen.py", "Makefile", "main.go"},
		"test":           {"qa/login.py", "qa/steps.md", "tests/helper.py"},
		"harness":        {"ci/all.sh", "package.json"},
		"prose document": {"manual/a.png"},
	})
}

func BenchmarkRolesOfALargeTree(b *testing.B) {
	names := make([]string, 100_000)
	for i := range names {
		names[i] = fmt.Sprintf("packages/part%d/src/file%d.ts", i/100, i)
	}
	for b.Loop() {
		for _, name := range names {
			Test(planning.Policy{}, name)
			Harness(planning.Policy{}, name)
			Artefact(name)
		}
	}
}
