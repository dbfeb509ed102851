package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the generated schemas")

// binDir holds the zl that the tests run, under all its names.
var binDir string

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (code int, err error) {
	if binDir, err = os.MkdirTemp("", "zl-bin-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(binDir)
	zl := filepath.Join(binDir, "zl")
	build := append([]string{"go", "build", "-o", zl}, strings.Fields(os.Getenv("ZL_BUILD_FLAGS"))...)
	for _, args := range [][]string{append(build, "."), {zl, "aliases", "install", "--dest", binDir}} {
		if out, err := exec.CommandContext(context.Background(), args[0], args[1:]...).CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%v: %w\n%s", args, err, out)
		}
	}
	return m.Run(), nil
}

// environment is what a scenario runs in: no home, no agent, and the Go build cache of this test.
func environment(t *testing.T, home string) []string {
	t.Helper()
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"PATH=" + binDir + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + home,
		"GOCACHE=" + strings.TrimSpace(string(cache)), "GOFLAGS=-vet=off", "GOPROXY=off", "GOTOOLCHAIN=local", "GOTELEMETRY=off",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.invalid", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.invalid",
		"GIT_EDITOR=true", "npm_config_update_notifier=false",
	}
}

func TestScenarios(t *testing.T) {
	source, _ := filepath.Abs("../..")
	shared := filepath.Join(source, "../shared")
	groups, _ := filepath.Glob("testdata/script/*")
	for _, group := range groups {
		t.Run(filepath.Base(group), func(t *testing.T) {
			t.Parallel()
			base := environment(t, "")
			testscript.Run(t, testscript.Params{
				Dir: group, RequireUniqueNames: true, Cmds: scriptCommands(),
				Setup: func(env *testscript.Env) error {
					home := filepath.Join(env.WorkDir, "home")
					env.Vars = append(append(env.Vars, base...), "HOME="+home, "SHARED="+shared, "SOURCE="+source)
					return os.Mkdir(home, 0o755)
				},
				Condition: func(condition string) (bool, error) { return available(t.Context(), condition, shared) },
			})
		})
	}
}

// available answers the conditions that exec: cannot.
func available(ctx context.Context, condition, shared string) (bool, error) {
	switch condition {
	case "shared":
		_, err := os.Stat(filepath.Join(shared, "data"))
		return err == nil, nil
	case "cgo":
		out, err := exec.CommandContext(ctx, "go", "env", "CGO_ENABLED").Output()
		return strings.TrimSpace(string(out)) == "1", err
	case "pytest":
		return exec.CommandContext(ctx, "python3", "-c", "import pytest").Run() == nil, nil
	case "surefire":
		_, err := os.Stat("/usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin")
		return err == nil, nil
	}
	return false, fmt.Errorf("unknown condition %q", condition)
}
