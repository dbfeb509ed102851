package process

import (
	"os"
	"strings"
	"testing"
	"time"
)

func newJob(tb testing.TB, command string) Job {
	tb.Helper()
	if _, err := Shell(); err != nil {
		tb.Skip("needs sh")
	}
	return Job{Dir: tb.TempDir(), Command: command, Env: os.Environ(), Limit: time.Hour}
}

func TestRunGivesTheOutputAndExitCode(t *testing.T) {
	var stdout, stderr strings.Builder
	job := newJob(t, "cat; echo out; echo err >&2; exit 3")
	job.Stdout = &stdout
	job.Stderr = &stderr
	exit, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	if exit.Code != 3 || exit.TimedOut || exit.Interrupted {
		t.Errorf("it ended with %+v", exit)
	}
	if stdout.String() != "out\n" || stderr.String() != "err\n" {
		t.Errorf("it printed %q and %q", &stdout, &stderr)
	}
}

func TestRunReportsACommandThatCannotStart(t *testing.T) {
	job := newJob(t, "true")
	job.Dir += "/missing"
	if exit, err := Run(t.Context(), job); err == nil {
		t.Errorf("it ended with %+v", exit)
	}
}

func BenchmarkRun(b *testing.B) {
	job := newJob(b, "true")
	for b.Loop() {
		if _, err := Run(b.Context(), job); err != nil {
			b.Fatal(err)
		}
	}
}
