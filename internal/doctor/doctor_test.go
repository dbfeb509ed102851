package doctor

import (
	"testing"
)

func TestGitVersions(t *testing.T) {
	tests := []struct {
		version string
		recent  bool
	}{
		{version: "2.31.0", recent: true},
		{version: "2.45.1.windows.1", recent: true},
		{version: "3.0.0", recent: true},
		{version: "2.30.9", recent: false},
		{version: "2.4.0", recent: false},
		{version: "1.99.0", recent: false},
		{version: "", recent: false},
	}
	for _, test := range tests {
		if got := isRecentGit(test.version); got != test.recent {
			t.Errorf("git %q: recent is %t", test.version, got)
		}
	}
}

func TestProblemsOfCommands(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	tests := []struct {
		command string
		problem string
	}{
		{command: "cd web && ./run-tests", problem: ""},
		{command: "cd web && runner", problem: "runner is not on PATH"},
		{command: ": ; :", problem: "it cannot fail, so it proves nothing"},
	}
	for _, test := range tests {
		if got := commandProblem(test.command); got != test.problem {
			t.Errorf("%s: got %q, want %q", test.command, got, test.problem)
		}
	}
}
