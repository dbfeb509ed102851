// Package provider holds what the outside providers, Graphify and GraphRAG, share: the privacy audit that comes before
// each run, running their commands, and the record of what an index or a map was made from.
package provider

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/process"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
)

// Builtin is the provider's name where zl does the work itself.
const Builtin = "builtin"

// WithCommand returns the project with one provider command replaced, so that the privacy audit sees a command that a flag gave.
// An empty command replaces nothing. Nothing is written.
func WithCommand(p *project.Project, key, command string) *project.Project {
	if command == "" {
		return p
	}
	commands := map[string]string{}
	maps.Copy(commands, p.Settings.Policy.Providers.Commands)
	commands[key] = command

	settings := p.Settings
	settings.Policy.Providers.Commands = commands
	return p.WithSettings(settings, p.Rules)
}

// AuditPrivacy lists the ways in which the providers could reach outside the machine.
// The --strict flag also asks for the offline lock; the strict setting does not.
func AuditPrivacy(p *project.Project, strictFlag bool) ([]policy.Leak, error) {
	leaks, err := policy.AuditPrivacy(p.Settings, p.Read)
	if err != nil {
		return nil, err
	}
	if strictFlag && !p.Settings.Policy.Privacy.OfflineLock {
		leaks = append(leaks, policy.Leak{
			Path:    p.Settings.ProviderFile,
			Line:    1,
			Message: "the offline lock is off; zl privacy offline-lock turns it on",
		})
	}
	return leaks, nil
}

// Job is one run of a provider's command.
type Job struct {
	Command string
	Limit   time.Duration
	// StrictFlag is passed on to AuditPrivacy.
	StrictFlag bool
}

// Result is what came of a job.
type Result struct {
	// Output is what the command printed, with secrets masked. It includes standard error only if the command failed.
	Output string
	// Leaks is what the privacy audit found. If there are any, the command was not run.
	Leaks []policy.Leak
}

// Run runs a provider's command, unless the privacy audit finds leaks. A command that fails returns its output with the error.
func Run(ctx context.Context, p *project.Project, job Job) (Result, error) {
	leaks, err := AuditPrivacy(p, job.StrictFlag)
	if err != nil {
		return Result{}, err
	}
	if len(leaks) > 0 {
		return Result{Leaks: leaks}, nil
	}

	var stdout, stderr bytes.Buffer
	live, done := p.Watch("provider", job.Command)
	exit, err := process.Run(ctx, process.Job{
		Dir:     p.Store.Root(),
		Command: job.Command,
		Env:     os.Environ(),
		Limit:   job.Limit,
		Stdout:  &stdout,
		Stderr:  io.MultiWriter(&stderr, live),
	})
	done()
	if err != nil {
		return Result{}, err
	}

	result := Result{Output: secret.Mask(text.Decode(stdout.Bytes()))}
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case exit.TimedOut:
		return result, fault.Failed("provider_failed", "the provider did not end within %s", job.Limit).Then("raise --timeout")
	case exit.Code != 0:
		result.Output += secret.Mask(text.Decode(stderr.Bytes()))
		return result, fault.Failed("provider_failed", "the provider exited with %d", exit.Code).
			Then("run it yourself to see why: %s", secret.Mask(job.Command))
	}
	return result, nil
}
