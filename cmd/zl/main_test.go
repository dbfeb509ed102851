package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the generated schemas")

// binDir holds the zl that the tests run, under all its names.
var binDir string

// measureVariable holds the command that a copy of this program is to measure. See TestMeasuringCopy.
const measureVariable = "ZL_TEST_MEASURE"

func TestMain(m *testing.M) {
	if os.Getenv(measureVariable) != "" {
		os.Exit(m.Run()) // the copy finds zl on its PATH
	}
	code, err := installAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func installAndRun(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "zl-bin-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	binDir = dir

	ctx := context.Background()
	zl := filepath.Join(dir, "zl")
	if err := provideBinary(ctx, zl); err != nil {
		return 0, err
	}
	if err := runProgram(ctx, zl, "aliases", "install", "--dest", dir); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// provideBinary builds zl at path. If ZL_BIN names a zl or its folder, the tests run a copy of that one.
func provideBinary(ctx context.Context, path string) error {
	if given := os.Getenv("ZL_BIN"); given != "" {
		if info, err := os.Stat(given); err == nil && info.IsDir() {
			given = filepath.Join(given, "zl")
		}
		content, err := os.ReadFile(given)
		if err != nil {
			return fmt.Errorf("reading ZL_BIN: %w", err)
		}
		return os.WriteFile(path, content, 0o755)
	}
	args := []string{"build", "-o", path}
	args = append(args, strings.Fields(os.Getenv("ZL_BUILD_FLAGS"))...)
	args = append(args, ".")
	return runProgram(ctx, "go", args...)
}

func runProgram(ctx context.Context, name string, args ...string) error {
	out, err := exec.CommandContext(ctx, name, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s %v: %w\n%s", name, args, err, out)
	}
	return nil
}

// environment is what a scenario runs in: no home, no agent, and the Go build cache of this test.
func environment(t *testing.T, home string) []string {
	t.Helper()
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"PATH=" + binDir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home,
		"GOCACHE=" + strings.TrimSpace(string(cache)),
		"GOFLAGS=-vet=off",
		"GOPROXY=off",
		"GOTOOLCHAIN=local",
		"GOTELEMETRY=off",
		"GOCOVERDIR=" + os.Getenv("ZL_COVERAGE"), // where a zl that was built with -cover leaves its counts
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=dev",
		"GIT_AUTHOR_EMAIL=dev@example.invalid",
		"GIT_COMMITTER_NAME=dev",
		"GIT_COMMITTER_EMAIL=dev@example.invalid",
		"GIT_EDITOR=true",
		"npm_config_update_notifier=false",
	}
}

func TestScenarios(t *testing.T) {
	source, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range glob(t, "testdata/script/*") {
		t.Run(filepath.Base(group), func(t *testing.T) {
			t.Parallel()
			runScenarios(t, group, source)
		})
	}
}

// runScenarios runs the scripts in dir. They find this repository at $SOURCE.
func runScenarios(t *testing.T, dir, source string) {
	shared := filepath.Join(source, "../shared")
	base := environment(t, "")
	testscript.Run(t, testscript.Params{
		Dir:                dir,
		RequireUniqueNames: true,
		Cmds:               scriptCommands(),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, base...)
			env.Vars = append(env.Vars, "HOME="+home, "SHARED="+shared, "SOURCE="+source)
			env.Vars = append(env.Vars, "NPM_PACKAGES="+os.Getenv("ZL_NPM_PACKAGES"))
			// rustup looks for its compilers in the real home.
			env.Vars = append(env.Vars, "RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(os.Getenv("HOME"), ".rustup")))
			return os.Mkdir(home, 0o755)
		},
		Condition: func(condition string) (bool, error) {
			return available(t.Context(), condition, shared)
		},
	})
}

// available answers the conditions that exec: cannot.
func available(ctx context.Context, condition, shared string) (bool, error) {
	switch condition {
	case "shared":
		return exists(filepath.Join(shared, "data")), nil
	case "cgo":
		out, err := exec.CommandContext(ctx, "go", "env", "CGO_ENABLED").Output()
		if err != nil {
			return false, fmt.Errorf("asking go about cgo: %w", err)
		}
		return strings.TrimSpace(string(out)) == "1", nil
	case "pytest":
		return exec.CommandContext(ctx, "python3", "-c", "import pytest").Run() == nil, nil
	case "npm-packages":
		return os.Getenv("ZL_NPM_PACKAGES") != "", nil
	case "surefire":
		return exists("/usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin"), nil
	}
	return false, fmt.Errorf("unknown condition %q", condition)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// glob fails the test if nothing matches, since a loop over the matches would then pass without testing anything.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	if len(matches) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return matches
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// readShared reads a file from the shared folder beside the repository, and skips the test without it.
func readShared(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("../../../shared", name)
	if !exists(path) {
		t.Skipf("needs the shared %s", name)
	}
	return readFile(t, path)
}

func lines(output string) []string {
	return strings.Split(strings.TrimSpace(output), "\n")
}

func atoi(t *testing.T, digits string) int {
	t.Helper()
	n, err := strconv.Atoi(digits)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// slow skips a test unless the slow ones were asked for, as .ci/run does.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow; scripts/test.sh -short=false runs it")
	}
}
