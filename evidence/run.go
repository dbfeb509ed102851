// Package evidence runs a project's checks and says what they showed: on the
// working tree, and in replays that set old tests against new code and new tests
// against old code.
//
// Begin with [Run], which is one execution of a check, and [TestChange], which says
// what a change did to one test. A workflow's record holds both.
package evidence

import (
	"fmt"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// maxListed bounds how many tests a record names.
const maxListed = 200

// Run is one execution of a command by zl.
type Run struct {
	ID      string `json:"id"`              // names the log, which stays on this machine
	Check   string `json:"check,omitempty"` // empty for an extra command
	Command string `json:"command"`
	// Terms is a digest of the settings that the run was judged by.
	Terms string `json:"terms"`
	// Content is the fingerprint of the check's paths.
	Content      string `json:"content"`
	ExitCode     int    `json:"exitCode"`
	DurationMS   int64  `json:"durationMs"`
	OutputDigest string `json:"outputDigest"`
	Reported     bool   `json:"reported"`
	Passed       int    `json:"passed"`
	Failed       int    `json:"failed"`
	Skipped      int    `json:"skipped"`
	// Failures lists the failing tests, less the known ones.
	Failures []Failure `json:"failures,omitempty"`
	// MoreFailures counts those that are too many to list.
	MoreFailures int      `json:"moreFailures,omitempty"`
	Known        []string `json:"known,omitempty"`
	// Problem says why the run did not pass, if failing tests are not the whole reason.
	Problem string `json:"problem,omitempty"`
	// Environment is set if the run did not have that of the user's shell.
	Environment string `json:"environment,omitempty"`
	// Leftovers are the untracked files that the run left behind.
	Leftovers []git.File `json:"leftovers,omitempty"`
}

// The environments of an MCP server. A bare one has next to none of the user's variables.
const (
	ServerEnvironment = "server"
	BareEnvironment   = "bare"
)

// Failure is a test that a finding is about.
type Failure struct {
	ID   string `json:"id"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Diff string `json:"diff,omitempty"`
}

// OK reports whether the run passed.
func (r Run) OK() bool { return r.Problem == "" && len(r.Failures) == 0 }

// Summary says in a few words how the run ended.
func (r Run) Summary() string {
	counts := fmt.Sprintf("%d passed, %d failed, %d skipped", r.Passed, r.Failed, r.Skipped)
	switch {
	case r.Problem != "":
		return "failed: " + r.Problem
	case !r.OK():
		return "failed (" + counts + ")"
	case r.Reported:
		return "passed (" + counts + ")"
	}
	return "passed"
}

// Terms digests the settings that decide whether a run of the named check passes.
func Terms(policy planning.Policy, name string) string {
	check := policy.Checks[name]
	digest := text.Digest(
		secret.Mask(check.Run),
		check.Report.Format,
		check.Report.Path,
		fmt.Sprint(check.Tests),
		strings.Join(policy.Tests.KnownFailing, "\x00"),
	)
	return digest[:16]
}
