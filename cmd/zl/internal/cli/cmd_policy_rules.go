package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/policies"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

type policyEvalOptions struct {
	command string
	path    string
	content optional[string]
}

func policyEvalCommand() command {
	var opts policyEvalOptions
	return command{
		name:    "eval",
		summary: "Say whether a write or a shell command would be allowed, and why",
		args:    "[COMMAND]",
		example: `zl policy eval --command "git push"`,
		flags: []cli.Flag{
			stringFlag(&opts.command, "command", "a shell `COMMAND`"),
			stringFlag(&opts.path, "path", "the `FILE` to be written", "write"),
			optionalStringFlag(&opts.content, "content", "the `TEXT` to be written there"),
		},
		run: inProjectWith(&opts, runPolicyEval),
	}
}

func runPolicyEval(ctx context.Context, in *invocation, p *project.Project, opts policyEvalOptions) error {
	act := policies.EvalOptions{
		Command:    cmp.Or(opts.command, in.words()),
		Path:       opts.path,
		Content:    opts.content.value,
		HasContent: opts.content.given,
	}
	if (act.Command == "") == (act.Path == "") {
		return fault.Usage("give either --command or --path")
	}
	decision, err := policies.Eval(ctx, p, act)
	if err != nil {
		return err
	}
	in.data = decision
	in.say("%s: %s", decision.Action, decision.Reason)
	if decision.Blocked() {
		return in.failed(fault.Failed("denied", "%s", decision.Reason).Then("%s", decision.Next))
	}
	return nil
}

func policyTestCommand() command {
	return command{
		name:    "test",
		summary: "Run the examples that the project's rules list",
		example: "zl policy test",
		run:     inProject(runPolicyTest),
	}
}

func runPolicyTest(_ context.Context, in *invocation, p *project.Project) error {
	tested := policies.TestRules(p)
	in.data = tested
	for _, trial := range tested.Trials {
		if trial.Passed() {
			in.say("PASS %s %s: %s", trial.Rule, trial.Subject, trial.Got)
		} else {
			in.say("FAIL %s %s: %s, but %s expects %s", trial.Rule, trial.Subject, trial.Got, trial.File, trial.Expected)
		}
	}
	in.say("policy test %s: %s, %s",
		passOrFail(tested.Failed == 0), text.Count(tested.Rules, "rule"), text.Count(len(tested.Trials), "example"))
	if tested.Failed > 0 {
		return in.failed(fault.Failed("example_failed", "%s did not hold", text.Count(tested.Failed, "example")).
			Then("correct the rule or its example"))
	}
	return nil
}
