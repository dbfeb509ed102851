package cli

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

const policyReports = planning.Dir + "/policies/"

func policyCommands() command {
	offline := toggle("strict", "turn warnings into blocks, and require the offline lock")
	return command{name: "policy", summary: "Pin, compare and try the rules that work is judged by", sub: []command{
		{name: "list", summary: "List the policies and the project's rules", example: "zl policy list", run: with(listPolicies)},
		{name: "explain", summary: "Explain a policy or a rule", args: "[ID]", example: "zl policy explain privacy.local_only",
			flags: []cli.Flag{str("id", "the policy's or rule's `ID`")}, run: with(explainPolicy)},
		{name: "check", summary: "Print each policy's state", example: "zl policy check", flags: []cli.Flag{offline}, run: with(checkPolicies)},
		{name: "lock", summary: "Pin every setting that can change a verdict", example: "zl policy lock",
			about: "A lock that fails leaves the earlier one as it is.", flags: signFlags(offline), run: with(lockPolicy)},
		{name: "verify", summary: "Check the policies, and the settings against the lock", example: "zl policy verify", flags: []cli.Flag{offline}, run: with(verifyPolicy)},
		{name: "diff", summary: "Show how the settings differ from the lock, and what loosens", example: "zl policy diff", run: with(diffPolicy)},
		{name: "eval", summary: "Say whether a write or a shell command would be allowed, and why", args: "[COMMAND]", example: `zl policy eval --command "git push"`,
			flags: []cli.Flag{str("command", "a shell `COMMAND`"), str("path", "the `FILE` to be written", "write"), str("content", "the `TEXT` to be written there")}, run: with(evalPolicy)},
		{name: "test", summary: "Run the examples that the project's rules list", example: "zl policy test", run: with(testRules)},
	}}
}

// subjects lists the built-in policies and the project's rules.
func subjects(p *govern.Project) []govern.Policy {
	all := govern.Policies()
	for _, rule := range p.Rules {
		all = append(all, govern.Policy{ID: rule.Name, Title: "project rule (" + rule.Action + "): " + rule.Summary(), Description: rule.File + ": " + rule.Text, Command: "zl policy test"})
	}
	return all
}

func listPolicies(in *invocation, p *govern.Project) error {
	in.data = struct {
		Policies []govern.Policy `json:"policies"`
	}{subjects(p)}
	for _, subject := range subjects(p) {
		in.say("%s: %s", subject.ID, subject.Title)
	}
	return nil
}

func explainPolicy(in *invocation, p *govern.Project) error {
	id := cmp.Or(in.words(), in.id(), "privacy.local_only")
	var ids []string
	for _, subject := range subjects(p) {
		if ids = append(ids, subject.ID); subject.ID == id {
			in.data = subject
			for _, line := range []string{subject.ID, subject.Title, subject.Description, "command: " + subject.Command} {
				in.say("%s", line)
			}
			return nil
		}
	}
	return fault.Failed("unknown_policy", "unknown policy %s; %s", id, text.Choices(id, ids)).Then("zl policy list")
}

func (in *invocation) showPolicies(states gates.Verdict) (lines []string) {
	for _, state := range states {
		lines = append(lines, string(state.State)+" "+state.ID+" "+state.Detail)
		in.print(in.stateWord(state.State) + " " + state.ID + " " + state.Detail)
	}
	return lines
}

func (in *invocation) policyFailure(states gates.Verdict) error {
	if first, blocked := states.Next(); blocked {
		return in.failed(fault.Failed("blocked", "%s: %s", first.ID, first.Detail).Then("%s", first.Next))
	}
	return nil
}

type policyData struct {
	Policies    gates.Verdict       `json:"policies,omitempty"`
	Lock        string              `json:"lock,omitempty"`
	Hash        string              `json:"hash,omitempty"`
	Differences []policy.Difference `json:"differences,omitzero"`
}

func checkPolicies(in *invocation, p *govern.Project) error {
	states, err := p.CheckPolicies(in.ctx)
	if err != nil {
		return err
	}
	in.data = policyData{Policies: states}
	status := string(passOrFail(states.Eligible()))
	in.say("policy check %s", status)
	err = in.writeReport(p, policyReports+"POLICY_CHECK.md", "Policy check", status, in.showPolicies(states))
	in.say(noHeavyRefresh)
	return cmp.Or(err, in.policyFailure(states))
}

func lockPolicy(in *invocation, p *govern.Project) error {
	lock, leaks, err := p.LockPolicy(in.ctx, govern.Word{Sign: in.signer()})
	if err != nil {
		return err
	}
	in.say("policy lock %s", passOrFail(len(leaks) == 0))
	if in.showLeaks(leaks); len(leaks) > 0 {
		in.say(noHeavyRefresh)
		return in.failed(leakError(leaks))
	}
	in.data = policyData{Hash: lock.SnapshotHash}
	in.say("hash %s", lock.SnapshotHash)
	in.wrote(p, policy.LockFile)
	in.say(noHeavyRefresh)
	return nil
}

// compareLock prints how the settings differ from the lock, after what announce prints.
func (in *invocation) compareLock(p *govern.Project, announce func(clean bool, lock string)) (policyData, []string, *fault.Error, error) {
	snapshot, lock, err := p.PolicyAndLock(in.ctx)
	if err != nil {
		return policyData{}, nil, nil, err
	}
	data := policyData{Lock: "missing", Hash: snapshot.Hash(), Differences: []policy.Difference{}}
	failure := fault.Failed("lock_missing", "the policy is not locked").Then("zl policy lock")
	if lock != nil {
		data.Lock, failure = "clean", nil
		if data.Differences = append(data.Differences, policy.Diff(lock.Snapshot, snapshot)...); len(data.Differences) > 0 {
			data.Lock, failure = "changed", fault.Failed("policy_changed", "the settings differ from the lock").Then("undo the change, or have the user run: zl policy lock")
		}
	}
	announce(failure == nil, data.Lock)
	var lines []string
	for _, difference := range data.Differences {
		lines = append(lines, difference.String())
		in.say("- %s", difference)
	}
	return data, lines, failure, nil
}

func cleanOrChanged(clean bool) string {
	return map[bool]string{true: "CLEAN", false: "CHANGED"}[clean]
}

func diffPolicy(in *invocation, p *govern.Project) error {
	data, lines, failure, err := in.compareLock(p, func(clean bool, lock string) {
		in.say("policy diff %s", cleanOrChanged(clean))
		in.say("lock %s", lock)
	})
	if err != nil {
		return err
	}
	in.data = data
	err = in.writeReport(p, policyReports+"POLICY_DIFF.md", "Policy diff", cleanOrChanged(failure == nil), lines)
	if in.say(noHeavyRefresh); failure != nil && err == nil {
		return in.failed(failure)
	}
	return err
}

func verifyPolicy(in *invocation, p *govern.Project) error {
	states, err := p.CheckPolicies(in.ctx)
	if err != nil {
		return err
	}
	var status string
	data, lines, failure, err := in.compareLock(p, func(clean bool, lock string) {
		status = string(passOrFail(clean && states.Eligible()))
		in.say("policy verify %s", status)
		in.say("lock %s", lock)
		in.say("diff %s", cleanOrChanged(clean))
	})
	if err != nil {
		return err
	}
	data.Policies = states
	in.data = data
	err = in.writeReport(p, policyReports+"POLICY_VERIFY.md", "Policy verification", status, slices.Concat(lines, in.showPolicies(states)))
	if in.say(noHeavyRefresh); failure != nil && err == nil {
		return in.failed(failure)
	}
	return cmp.Or(err, in.policyFailure(states))
}

func evalPolicy(in *invocation, p *govern.Project) error {
	act := policy.Act{Command: cmp.Or(in.flags.String("command"), in.words()), Path: in.flags.String("path"), After: in.flags.String("content")}
	if (act.Command == "") == (act.Path == "") {
		return fault.Usage("give either --command or --path")
	}
	dir, err := filepath.Abs(".")
	if _, outside := p.Store.Inside(dir); outside != nil || err != nil {
		dir = p.Store.Root()
	}
	if act.Path != "" {
		if inside, err := in.path(p, act.Path); err == nil {
			act.Path, act.Whole, act.Before = p.Store.Path(inside), in.flags.IsSet("content"), p.ReadText(inside)
		}
	}
	decision, err := p.Guard(in.ctx, dir, act)
	if err != nil {
		return err
	}
	in.data = decision
	if in.say("%s: %s", decision.Action, decision.Reason); decision.Blocked() {
		return in.failed(fault.Failed("denied", "%s", decision.Reason).Then("%s", decision.Next))
	}
	return nil
}

func testRules(in *invocation, p *govern.Project) error {
	var counts struct {
		Passed int `json:"passed"`
		Failed int `json:"failed"`
	}
	for _, rule := range p.Rules {
		for _, example := range rule.Examples {
			got := rule.Try(example)
			if got == example.Expect {
				counts.Passed++
				in.say("PASS %s %s: %s", rule.Name, example.Command+example.Path, got)
			} else {
				counts.Failed++
				in.say("FAIL %s %s: %s, but %s expects %s", rule.Name, example.Command+example.Path, got, rule.File, example.Expect)
			}
		}
	}
	in.data = counts
	in.say("policy test %s: %s, %s", passOrFail(counts.Failed == 0), text.Count(len(p.Rules), "rule"), text.Count(counts.Passed+counts.Failed, "example"))
	if counts.Failed > 0 {
		return in.failed(fault.Failed("example_failed", "%s did not hold", text.Count(counts.Failed, "example")).Then("correct the rule or its example"))
	}
	return nil
}
