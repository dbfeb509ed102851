package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/policies"
	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
)

func policyCommands() command {
	return command{
		name:        "policy",
		summary:     "Pin, compare and try the rules that work is judged by",
		usesRecords: true,
		sub: []command{
			policyListCommand(),
			policyExplainCommand(),
			policyCheckCommand(),
			policyLockCommand(),
			policyVerifyCommand(),
			policyDiffCommand(),
			policyEvalCommand(),
			policyTestCommand(),
		},
	}
}

func policyListCommand() command {
	return command{
		name:    "list",
		summary: "List the policies and the project's rules",
		example: "zl policy list",
		run:     inProject(runPolicyList),
	}
}

type policyListData struct {
	Policies []policies.Policy `json:"policies"`
}

func runPolicyList(_ context.Context, in *invocation, p *project.Project) error {
	all := policies.List(p)
	in.data = policyListData{Policies: all}
	for _, listed := range all {
		in.say("%s: %s", listed.ID, listed.Title)
	}
	return nil
}

func policyExplainCommand() command {
	var opts idOptions
	return command{
		name:    "explain",
		summary: "Explain a policy or a rule",
		args:    "[ID]",
		example: "zl policy explain privacy.local_only",
		flags:   []cli.Flag{stringFlag(&opts.id, "id", "the policy's or rule's `ID`")},
		run:     inProjectWith(&opts, runPolicyExplain),
	}
}

func runPolicyExplain(_ context.Context, in *invocation, p *project.Project, opts idOptions) error {
	found, err := policies.Find(p, cmp.Or(in.words(), opts.id))
	if err != nil {
		return err
	}
	in.data = found
	in.sayEach([]string{found.ID, found.Title, found.Description, "command: " + found.Command})
	return nil
}

func policyStrictFlag(into *bool) cli.Flag {
	return boolFlag(into, "strict", "turn warnings into blocks, and require the offline lock")
}

func policyCheckCommand() command {
	var opts policies.Options
	return command{
		name:    "check",
		summary: "Print each policy's state",
		example: "zl policy check",
		flags:   []cli.Flag{policyStrictFlag(&opts.Strict)},
		run:     inProjectWith(&opts, runPolicyCheck),
	}
}

type policyData struct {
	Policies    gates.Verdict       `json:"policies,omitempty"`
	Lock        policies.LockState  `json:"lock,omitempty"`
	Hash        string              `json:"hash,omitempty"`
	Differences []policy.Difference `json:"differences,omitzero"`
}

func runPolicyCheck(ctx context.Context, in *invocation, p *project.Project, opts policies.Options) error {
	checked, err := policies.Check(ctx, p, opts)
	if err != nil {
		return err
	}
	in.data = policyData{Policies: checked.States}
	in.say("policy check %s", passOrFail(checked.States.Eligible()))
	for _, state := range checked.States {
		in.showGateLine(state)
	}
	in.wrote(p, checked.Report)
	in.say(noHeavyRefresh)
	return in.failed(firstBlock(checked.States))
}

func firstBlock(states gates.Verdict) *fault.Error {
	first, blocked := states.Next()
	if !blocked {
		return nil
	}
	return fault.Failed("blocked", "%s: %s", first.ID, first.Detail).Then("%s", first.Next)
}

type policyLockOptions struct {
	policies.Options
	sign signOptions
}

func policyLockCommand() command {
	var opts policyLockOptions
	return command{
		name:    "lock",
		summary: "Pin every setting that can change a verdict",
		about:   "A lock that fails leaves the earlier one as it is.",
		example: "zl policy lock",
		flags:   append([]cli.Flag{policyStrictFlag(&opts.Strict)}, opts.sign.flags()...),
		run:     inProjectWith(&opts, runPolicyLock),
	}
}

func runPolicyLock(ctx context.Context, in *invocation, p *project.Project, opts policyLockOptions) error {
	locked, err := policies.Lock(ctx, p, policies.LockOptions{Options: opts.Options, Sign: opts.sign.signer(ctx, in)})
	if err != nil {
		return err
	}
	in.say("policy lock %s", passOrFail(len(locked.Leaks) == 0))
	if len(locked.Leaks) > 0 {
		showLeaks(in, locked.Leaks)
	} else {
		in.data = policyData{Hash: locked.Hash}
		in.say("hash %s", locked.Hash)
		in.wrote(p, policy.LockFile)
	}
	in.say(noHeavyRefresh)
	return in.failed(privacy.Refusal(locked.Leaks))
}

func policyVerifyCommand() command {
	var opts policies.Options
	return command{
		name:    "verify",
		summary: "Check the policies, and the settings against the lock",
		example: "zl policy verify",
		flags:   []cli.Flag{policyStrictFlag(&opts.Strict)},
		run:     inProjectWith(&opts, runPolicyVerify),
	}
}

func runPolicyVerify(ctx context.Context, in *invocation, p *project.Project, opts policies.Options) error {
	verified, err := policies.Verify(ctx, p, opts)
	if err != nil {
		return err
	}
	in.data = comparisonData(verified.Comparison, verified.States)
	in.say("policy verify %s", passOrFail(verified.Passed))
	in.say("lock %s", verified.State)
	in.say("diff %s", verified.Status())
	in.bullets(verified.Lines())
	for _, state := range verified.States {
		in.showGateLine(state)
	}
	in.wrote(p, verified.Report)
	in.say(noHeavyRefresh)
	if failure := verified.Failure(); failure != nil {
		return in.failed(failure)
	}
	return in.failed(firstBlock(verified.States))
}

func comparisonData(c policies.Comparison, states gates.Verdict) policyData {
	return policyData{Policies: states, Lock: c.State, Hash: c.PresentHash, Differences: orEmpty(c.Differences)}
}

func policyDiffCommand() command {
	return command{
		name:    "diff",
		summary: "Show how the settings differ from the lock, and what loosens",
		example: "zl policy diff",
		run:     inProject(runPolicyDiff),
	}
}

func runPolicyDiff(ctx context.Context, in *invocation, p *project.Project) error {
	diffed, err := policies.Diff(ctx, p)
	if err != nil {
		return err
	}
	in.data = comparisonData(diffed.Comparison, nil)
	in.say("policy diff %s", diffed.Status())
	in.say("lock %s", diffed.State)
	in.bullets(diffed.Lines())
	in.wrote(p, diffed.Report)
	in.say(noHeavyRefresh)
	return in.failed(diffed.Failure())
}
