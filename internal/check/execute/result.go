package execute

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/internal/toolchain/report"
)

const resultVersion = 1

// The exit codes by which the shell says that it could not start a program.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Result is everything that an execution showed. It is a cache and stays on this machine.
type Result struct {
	Version    int    `json:"version"`
	ID         string `json:"id"`
	ExitCode   int    `json:"exitCode"`
	DurationMS int64  `json:"durationMs"`
	Digest     string `json:"digest"`
	// Stopped says why the command did not end by itself.
	Stopped string `json:"stopped,omitempty"`
	// Report is nil if only the exit code is known.
	Report *report.Report `json:"report,omitempty"`
	// Unexplained says why the failing tests, if there are any, may have kept a part of the command from running,
	// or may not be all that failed.
	Unexplained string `json:"unexplained,omitempty"`
	Tail        string `json:"tail"`
	// LooksUnbuilt says that the output shows signs of a failed build or import.
	LooksUnbuilt bool `json:"unbuilt,omitempty"`
	// NewDependencies names the changed dependency lists whose old dependencies a replay of the old code could not have.
	// Such a result says nothing certain of the base.
	NewDependencies []string `json:"newDependencies,omitempty"`
	Coverage        Coverage `json:"-"`
}

// Coverage is what a run showed of the lines that were asked about.
type Coverage struct {
	Files toolchain.Coverage
	// Err says why nothing could be read.
	Err error
	// Instrumented says that zl changed how the tests ran, to measure them.
	Instrumented bool
}

// Tests lists the tests that keep accepts.
func (r Result) Tests(keep func(report.Test) bool) []report.Test {
	if r.Report == nil {
		return nil
	}
	var kept []report.Test
	for _, test := range r.Report.Tests {
		if keep(test) {
			kept = append(kept, test)
		}
	}
	return kept
}

// WithOutcome lists the tests that ended in one way.
func (r Result) WithOutcome(outcome report.Outcome) []report.Test {
	return r.Tests(func(test report.Test) bool { return test.Outcome == outcome })
}

// Failing lists the tests that failed by themselves, and not through a subtest.
func (r Result) Failing() []report.Test {
	return r.Tests(func(test report.Test) bool { return test.Outcome == report.Failed && !test.Group })
}

// ListsTests reports whether the result can be judged test by test, and not just by its exit code.
func (r Result) ListsTests() bool {
	if r.Report == nil {
		return false
	}
	explainsExitCode := r.ExitCode == 0 || len(r.Failing()) > 0
	return len(r.Report.Unbuilt) > 0 || len(r.Report.Tests) > 0 && explainsExitCode
}

// Unbuilt reports whether some tests could not be built, imported or started.
func (r Result) Unbuilt() bool {
	if r.ListsTests() {
		unloaded := slices.ContainsFunc(r.Report.Tests, func(test report.Test) bool { return test.Unloaded })
		return unloaded || len(r.Report.Unbuilt) > 0
	}
	notStarted := r.ExitCode == exitNotExecutable || r.ExitCode == exitNotFound
	return notStarted || r.ExitCode != 0 && r.LooksUnbuilt
}

// Save writes the result to a cache file.
func (r Result) Save(name string) error {
	r.Version = resultVersion
	data, err := json.Marshal(r)
	if err != nil {
		return fmt.Errorf("encoding the run's result: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// Load reads a cache file, and treats a damaged one as absent.
func Load(name string) (result Result, found bool) {
	data, err := os.ReadFile(name)
	if err != nil || json.Unmarshal(data, &result) != nil || result.Version != resultVersion {
		return Result{}, false
	}
	return result, true
}
