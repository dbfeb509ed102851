package cli

import (
	"context"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

func runQuickCheck(ctx context.Context, in *invocation, p *project.Project, opts checkOptions) error {
	if opts.intent != "" || opts.strict || opts.force {
		return fault.Usage("--quick judges nothing and reuses nothing, so it takes no --intent, --strict or --force")
	}
	in.verbose = opts.verbose
	result, err := check.Quick(ctx, p, check.Options{Options: judge.Options{ID: opts.id}, Base: opts.base, Only: opts.checks.items()})
	if result != nil {
		in.data = result.Report()
		in.showQuickRuns(result.Runs)
	}
	if err != nil {
		return err
	}

	failed := result.Failed()
	var answer string
	switch {
	case len(result.Changed) == 0:
		answer = "no code has changed, so no test ran"
	case len(result.Runs) == 0:
		answer = "the code map ties no test to " + text.Some(result.Changed) + ", so none ran"
	case len(failed) > 0:
		answer = "tests failed"
	default:
		answer = "the tests that are tied to the change pass"
	}
	in.say("quick: %s; nothing is recorded, and no gate is proved", answer)
	if len(failed) > 0 {
		return in.failed(fault.Failed("tests_failed", "tests failed in %s", text.Some(failed)).Then("fix that, then zl check --quick"))
	}
	in.say("next: zl check")
	return nil
}

func (in *invocation) showQuickRuns(runs []check.QuickRun) {
	for _, run := range runs {
		in.showRun(run.Outcome)
		if run.WholeBecause != "" {
			in.detail("all of its tests ran, since %s", run.WholeBecause)
		} else {
			in.detail("tied to the change: %s", text.Some(run.Tests))
		}
	}
}
