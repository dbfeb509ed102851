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
