package cli

import (
	"context"
	"errors"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/project"
)

// watchChecks checks after each change, until it is interrupted.
func watchChecks(ctx context.Context, in *invocation, p *project.Project, opts checkOptions) error {
	if in.json {
		return fault.Usage("--watch prints a verdict for each change, so it cannot print one JSON object")
	}
	opts.watch = false
	for ctx.Err() == nil {
		fingerprint, err := checkOnce(ctx, in, p, opts)
		if err == nil {
			in.note("waiting for a change; Ctrl-C ends")
			err = check.WaitForChange(ctx, p, fingerprint)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

// checkOnce checks the project as it is now, and returns the fingerprint that it began with.
// A refusal is shown and ends nothing, since the next edit may mend it.
func checkOnce(ctx context.Context, in *invocation, watched *project.Project, opts checkOptions) (string, error) {
	worktree, err := watched.Scan(ctx)
	if err != nil {
		return "", err
	}
	in.failureShown = false
	err = inProjectWith(&opts, runCheck)(ctx, in)
	refusal, isRefusal := errors.AsType[*fault.Error](err)
	if err != nil && (!isRefusal || refusal.Kind == fault.KindUsage) {
		return "", err
	}
	if isRefusal && !in.failureShown {
		in.note("error: %v", refusal)
	}
	return watched.Repo.Fingerprint(worktree.Files), nil
}
