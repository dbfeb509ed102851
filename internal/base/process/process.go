// Package process runs a shell command and makes sure that nothing it started
// outlives it, even when this program is killed.
package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/fault"
)

// grace is how long a command may take to end after it was asked to.
const grace = 2 * time.Second

// Job is a command to run.
type Job struct {
	Dir            string
	Command        string
	Env            []string
	Limit          time.Duration
	Stdout, Stderr io.Writer
	// Stdin is nil for no input.
	Stdin io.Reader
}

// Exit says how a command ended.
type Exit struct {
	Code        int // -1 if a signal ended it
	Duration    time.Duration
	TimedOut    bool
	Interrupted bool
}

// Run waits for the job to end, to reach its limit, or for ctx to be cancelled.
func Run(ctx context.Context, job Job) (Exit, error) {
	sh, err := Shell()
	if err != nil {
		return Exit{}, ErrNoShell()
	}
	limited, cancel := context.WithTimeout(ctx, job.Limit)
	defer cancel()
	cmd := exec.CommandContext(limited, sh, "-c", job.Command)
	cmd.Args[0] = "sh" // its messages begin with this
	cmd.Dir = job.Dir
	cmd.Env = append(slices.Clip(job.Env), "PWD="+job.Dir)
	cmd.Stdin = job.Stdin
	cmd.Stdout = job.Stdout
	cmd.Stderr = job.Stderr
	cmd.WaitDelay = grace

	started := time.Now()
	processes, err := startGroup(ctx, cmd)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil { // the limit was reached before the start
		return Exit{Code: -1, Duration: time.Since(started), TimedOut: true}, nil
	}
	if err != nil {
		return Exit{}, err
	}
	_ = cmd.Wait() // the exit code says it all
	interrupted := ctx.Err() != nil
	exit := Exit{
		Code:        cmd.ProcessState.ExitCode(),
		Duration:    time.Since(started),
		TimedOut:    !interrupted && limited.Err() != nil,
		Interrupted: interrupted,
	}
	processes.end(exit.TimedOut || exit.Interrupted)
	return exit, nil
}

// ErrNoShell is the refusal to run a command without sh.
func ErrNoShell() error {
	return fault.Environment("shell_missing", "checks run in sh, which is not on PATH").
		Then("install a POSIX shell; Git for Windows brings one")
}
