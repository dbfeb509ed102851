package refresh

import (
	"time"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/policy"
)

// ProviderOptions says how the document provider is run.
type ProviderOptions struct {
	// Command, if given, takes the place of the settings', also in the privacy audit.
	Command string
	Limit   time.Duration
	// AllowExternalRAG is the user's agreement that documents go to an outside provider.
	AllowExternalRAG bool

	// needsOfflineLock makes the privacy audit ask for the offline lock.
	needsOfflineLock bool
}

// ProviderRun is a run of an outside provider, or what kept it from starting.
type ProviderRun struct {
	// Command has its secrets masked.
	Command string `json:"command"`
	Output  string `json:"output"`

	// NoProvider says that none is set up.
	NoProvider bool          `json:"-"`
	Leaks      []policy.Leak `json:"-"`
	// Failure says why the run did not start, or how it failed.
	Failure error `json:"-"`
}

func newProviderRun(command string, result provider.Result, err error) ProviderRun {
	run := ProviderRun{Command: secret.Mask(command), Output: result.Output, Leaks: result.Leaks, Failure: err}
	if len(result.Leaks) > 0 {
		run.Failure = privacy.Refusal(result.Leaks)
	}
	return run
}

// Started reports whether the provider's command was started.
func (r ProviderRun) Started() bool { return !r.NoProvider && len(r.Leaks) == 0 }

// Status is success or failed.
func (r ProviderRun) Status() string {
	if r.Failure != nil {
		return "failed"
	}
	return "success"
}

// Handoff says what a provider's run would be, for someone else to start it.
type Handoff struct {
	Line   string
	Report string
}

func writeHandoff(p *project.Project, file, title, line string) (Handoff, error) {
	err := report.Write(p, report.Report{File: file, Title: title, Status: "not run", Details: []string{line}})
	return Handoff{Line: line, Report: file}, err
}
