package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/process"
)

// redirectingVariables are those through which a calling git hook would send git to another index or repository.
var redirectingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

var fixedVariables = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"}

var fixedSettings = []string{
	// A repository's settings must not be able to hide an edit from zl.
	"-c", "core.fsmonitor=false",
	"-c", "core.trustctime=true",
	"-c", "core.checkStat=default",
	"-c", "core.ignoreStat=false",
	"-c", "core.hooksPath=" + os.DevNull,
	// Git streams a file above this size. It then compresses the file even when it only hashes it, unless the level is 0.
	"-c", "core.bigFileThreshold=8m",
	"-c", "pack.compression=0",
}

// Environ is this process's environment without the variables through which a
// calling git hook would redirect git to another index or repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirectingVariables, name)
	})
}

// command says how to run the git program.
type command struct {
	dir   string
	env   []string
	stdin string
	// asConfigured leaves the repository's settings in force.
	asConfigured bool
	// detached keeps signals to this program from reaching git.
	detached bool
	// search says that exit code 1 only means that nothing was found.
	search bool
	// warned, if set, is told whether git printed a warning.
	warned *bool
}

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return command{dir: r.Dir}.run(ctx, args...)
}

// run returns what git printed, even when it failed.
func (c command) run(ctx context.Context, args ...string) (string, error) {
	var stdout bytes.Buffer // it grows in fewer steps than a strings.Builder, which counts for a list of every file
	err := c.runTo(ctx, &stdout, args...)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return stdout.String(), err
}

func (c command) runTo(ctx context.Context, stdout io.Writer, args ...string) error {
	if !c.asConfigured {
		args = slices.Concat(fixedSettings, args)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(Environ(), fixedVariables, c.env)
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	if c.detached {
		process.Detach(cmd)
	}
	err := cmd.Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if c.warned != nil {
		*c.warned = stderr.Len() > 0
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	if exited && c.search && exit.ExitCode() == 1 {
		return nil
	}
	if exited {
		return fault.Environment("git_failed", "git failed: %s", bytes.TrimSpace(stderr.Bytes())).Then("git status")
	}
	return err
}

// stream returns git's output as it comes. A failure is the error of the last read, and closing early ends git.
func (c command) stream(ctx context.Context, args ...string) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		writer.CloseWithError(c.runTo(ctx, writer, args...))
	}()
	return reader
}

// records splits output in which each record ends with NUL.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
