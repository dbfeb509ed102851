package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

const acceptanceGate = "acceptance"

type checkOptions struct {
	base    string
	intent  string
	checks  list
	force   bool
	mutate  bool
	quick   bool
	watch   bool
	strict  bool
	verbose bool
	id      string
}

func checkCommand() command {
	var opts checkOptions
	return command{
		name:    "check",
		summary: "Run the checks and replays that are due, record them, and judge",
		about: "It exits 0 when nothing but the user's acceptance is left. With no workflow, even with no zl init,\n" +
			"it judges the change since --base and leaves nothing in the project.",
		example: "zl check --base main --intent fix",
		flags: []cli.Flag{
			stringFlag(&opts.base, "base", "without a workflow, judge the change since `REF` (default HEAD)"),
			stringFlag(&opts.intent, "intent", "without a workflow, `fix` also asks for a test that notices the bug"),
			listFlag(&opts.checks, "check", "run only the check `NAME`"),
			boolFlag(&opts.force, "force", "run everything again, whatever passed before"),
			boolFlag(&opts.mutate, "mutate", "also try whether the tests notice small faults in the changed lines"),
			boolFlag(&opts.quick, "quick", "run only the tests that the code map ties to the change; record and prove nothing"),
			boolFlag(&opts.watch, "watch", "check again whenever a file changes, until interrupted"),
			strictFlag(&opts.strict),
			verboseFlag(&opts.verbose),
			idFlag(&opts.id),
		},
		run: inProjectWith(&opts, runCheck),
	}
}

func runCheck(ctx context.Context, in *invocation, p *project.Project, opts checkOptions) error {
	if opts.watch {
		return watchChecks(ctx, in, p, opts)
	}
	if opts.quick {
		return runQuickCheck(ctx, in, p, opts)
	}
	intent, err := choose("--intent", opts.intent, workflow.Fix)
	if err != nil {
		return err
	}
	in.verbose = opts.verbose
	checked, err := check.Run(ctx, p, check.Options{
		Options:  judge.Options{ID: opts.id, Strict: opts.strict, Mutate: opts.mutate},
		Base:     opts.base,
		Intent:   intent,
		Only:     opts.checks.items(),
		Force:    opts.force,
		ByPerson: in.atTerminal(),
	})
	in.showRuns(checked)
	if err != nil {
		return err
	}
	if in.isBrief() {
		in.showBrief(checked.Judgement)
	} else {
		in.showGates(checked.Verdict)
		in.say("check %s", passOrFail(len(checked.Verdict.Blocking(acceptanceGate)) == 0))
	}
	return in.conclude(checked.Judgement, acceptanceGate)
}
