package survey

import (
	"fmt"
	"testing"

	"github.com/zl/zl/internal/git"
)

func TestChecksAreDetected(t *testing.T) {
	const script = `{"scripts": {"test": "jest"}}`
	for want, files := range map[string]map[string]string{
		"test:go test ./...": {"go.mod": "", "Makefile": "test:\n", "tools/gen/test_x.py": ""},
		"test:npm test":      {"package.json": script, "packages/a/package.json": script},
		"test:pnpm test":     {"package.json": script, "pnpm-lock.yaml": ""},
		"test:yarn test":     {"package.json": script, "yarn.lock": ""},
		"": {
			"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`,
			"Makefile":     "test := 1\n",
		},
		"test:cargo test":     {"Cargo.toml": ""},
		"test:mvn test":       {"pom.xml": "", "core/pom.xml": ""},
		"test:./gradlew test": {"build.gradle.kts": "", "gradlew": ""},
		"test:make check":     {"Makefile": "all:\ncheck: all\n"},

		"test:python3 -m pytest":                     {"tests/test_a.py": "def test_a(): pass"},
		"test:python3 -m unittest":                   {"test_a.py": "class A(unittest.TestCase): pass"},
		"test:python3 -m unittest discover -s tests": {"tests/test_a.py": "class A(unittest.TestCase): pass"},

		"test:go test ./... test-node:npm test":                        {"go.mod": "", "package.json": script},
		"test-api:cd api && go test ./... test-web:cd web && npm test": {"api/go.mod": "", "api/a_test.go": "", "web/package.json": script},
	} {
		var tree git.Tree
		for name := range files {
			tree = tree.With([]git.File{{Path: name, Blob: "1"}})
		}
		runs := map[string]string{}
		source := Source{Files: tree, Read: func(name string) string { return files[name] }}
		for name, check := range Checks(source) {
			runs[name] = check.Run
		}
		if got := fmt.Sprint(runs); got != "map["+want+"]" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
