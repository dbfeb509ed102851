// Package execute runs one command of a check, and owns the logs and results that stay on this machine.
package execute

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/internal/toolchain/report"
	"github.com/zl/zl/planning"
)

// RunningIn is the variable that tells a check's processes which project is being checked.
const RunningIn = "ZL_CHECKING"

// Executor runs the commands of one project.
type Executor struct {
	Project toolchain.Project
	Logs    Logs
	// CacheDir holds what toolchains keep between runs.
	CacheDir string
	// Watch is told of each command, gets its output, and is told when it has ended.
	Watch func(label, command string) (output io.Writer, done func())
	Now   func() time.Time
}

// Command is a command with the place where it runs.
type Command struct {
	Label string
	// Check gives the time limit and the report. Line is run in place of its command.
	Check planning.Check
	Line  string
	Dir   string
	Env   toolchain.Env
	// Coverage asks which of some lines ran.
	Coverage toolchain.CoverageRequest
	// StopsAtFailure lets the runner leave out the tests after the first that fails.
	StopsAtFailure bool
}

// Run executes a command. A command that fails is a result, and no error.
func (e Executor) Run(ctx context.Context, command Command) (Result, error) {
	tempDir, err := os.MkdirTemp("", "zl-run-")
	if err != nil {
		return Result{}, fmt.Errorf("making a folder for the run: %w", err)
	}
	defer os.RemoveAll(tempDir)
	plan, err := toolchain.Prepare(toolchain.Request{
		Project:        toolchain.Project{Dir: command.Dir, Files: e.Project.Files},
		Check:          command.Check,
		Command:        command.Line,
		Env:            command.Env.With(RunningIn, e.Project.Dir),
		TempDir:        tempDir,
		CacheDir:       e.CacheDir,
		Coverage:       command.Coverage,
		StopsAtFailure: command.StopsAtFailure,
	})
	if err != nil {
		return Result{}, err
	}

	id := e.newID()
	log, err := e.Logs.create(id)
	if err != nil {
		return Result{}, fmt.Errorf("opening the run's log: %w", err)
	}
	defer log.Close()
	live, done := e.Watch(command.Label, secret.Mask(command.Line))
	defer done()

	out := newOutput(log, live)
	results := plan.Collect(out)
	exit, err := process.Run(ctx, process.Job{
		Dir:     command.Dir,
		Command: plan.Command,
		Env:     plan.Env,
		Limit:   command.Check.Limit(),
		Stdout:  results.Stdout,
		Stderr:  out,
	})
	tests := results.Finish()
	if err != nil {
		return Result{}, err
	}
	out.finishLog()
	unexplained := ""
	if tests != nil {
		unexplained = secret.Mask(results.Unexplained(exit.Code))
		markUnfinished(tests, exit)
	}
	coverage, coverageErr := plan.ReadCoverage()
	return Result{
		Coverage:     Coverage{Files: coverage, Err: coverageErr, Instrumented: plan.IsInstrumented()},
		ID:           id,
		ExitCode:     exit.Code,
		DurationMS:   exit.Duration.Milliseconds(),
		Digest:       out.digestText(),
		Stopped:      stopReason(exit, command.Check.Limit()),
		Report:       tests,
		Unexplained:  unexplained,
		Tail:         secret.Mask(strings.ToValidUTF8(string(out.tail), "")),
		LooksUnbuilt: out.looksUnbuilt,
	}, nil
}

func (e Executor) newID() string {
	return e.Now().UTC().Format("20060102T150405.000") + "-" + strings.ToLower(rand.Text()[:4])
}

func markUnfinished(tests *report.Report, exit process.Exit) {
	switch {
	case exit.TimedOut:
		tests.MarkHung()
	case exit.Interrupted:
		tests.DropUnfinished()
	}
}

func stopReason(exit process.Exit, limit time.Duration) string {
	switch {
	case exit.TimedOut:
		return "timed out after " + limit.String()
	case exit.Interrupted:
		return "interrupted"
	}
	return ""
}
