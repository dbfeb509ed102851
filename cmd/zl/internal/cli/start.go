package cli

import (
	"cmp"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

func intentFlag() cli.Flag {
	return str("intent", "`INTENT`: fix, diagnose-only (the default for debug) or current-workflow-only")
}

func allowFlag() cli.Flag { return list("allow", "let only paths that match `GLOB` change") }

func (in *invocation) intent() (string, error) {
	return choose("--intent", in.flags.String("intent"), workflow.Fix, workflow.DiagnoseOnly, workflow.AsKind)
}

func runCommand() command {
	run := command{name: "run", summary: "Start a workflow",
		about:   "Starting exits 0 even though gates are open. At a terminal, starting a workflow is the user's request.",
		example: `zl workflow run debug "refunds over the limit are approved" --intent fix --source user-message`,
		flags: consentFlags(intentFlag(), allowFlag(),
			list("requirement", "name the requirement `ID` that the work is for"),
			list("issue", "write the result back to `FILE`"),
			str("base", "measure the change from `REF`, not from HEAD"),
			str("id", "use this `ID`; an id is never reused"),
			toggle("accept-completion", "the user accepts the result in advance"),
			toggle("fresh", "the user agrees not to carry on from unfinished work"),
			str("authorization", "work under the grant `ID`"),
			str("milestone", "the milestone's `ID`; under a grant, the one whose objective is the request"),
			str("contract-digest", "the `DIGEST` that the milestone's contract must have"),
			strictFlag()),
	}
	for _, kind := range workflow.Kinds() {
		example := "zl " + kind.Name + ` "REQUEST" --source user-message`
		run.sub = append(run.sub, command{name: kind.Name, alias: kind.Name, summary: kind.Summary, args: "[REQUEST]", example: example, inherits: run.flags, flags: designFlags(kind),
			run: with(func(in *invocation, p *govern.Project) error { return start(in, p, kind) })})
	}
	return run
}

func start(in *invocation, p *govern.Project, kind workflow.Kind) error {
	request := govern.Request{Kind: kind, Text: cmp.Or(in.words(), in.flags.String("request")), ID: in.id(), Base: in.flags.String("base"),
		Allow: in.items("allow"), Requirements: in.items("requirement"),
		Grant: in.flags.String("authorization"), Milestone: in.flags.String("milestone"), ContractDigest: in.flags.String("contract-digest"),
		AcceptCompletion: in.flags.Bool("accept-completion"), Fresh: in.flags.Bool("fresh")}
	var intentErr, wordErr, targetErr error
	request.Intent, intentErr = in.intent()
	request.Word, wordErr = in.word(request.Text)
	request.Writebacks, targetErr = in.targets(p, "issue", "issues")
	if err := cmp.Or(intentErr, wordErr, targetErr, in.askDesign(&request)); err != nil {
		return err
	}
	request.Word.Summarised = !in.flags.IsSet("request")
	if request.Word.Relayed && !request.Word.Given() {
		return fault.Usage("--source user-message needs the user's request as an argument")
	}
	j, written, err := p.Start(in.ctx, request)
	if err != nil {
		return err
	}
	in.say("workflow %s", j.Workflow.ID)
	in.say("facade %s", facade(j.Verdict))
	in.wrote(p, written...)
	in.say(noHeavyRefresh)
	in.showGates(j)
	in.showNext(j)
	return nil
}

func facade(verdict gates.Verdict) string {
	if !verdict.Eligible() {
		return "BLOCKED"
	}
	for _, gate := range verdict {
		if gate.State != gates.Pass {
			return "PASS_WITH_WARNINGS"
		}
	}
	return "PASS"
}

// targets resolves the files that a flag such as --issue names.
func (in *invocation) targets(p *govern.Project, flag, folder string) ([]string, error) {
	var targets []string
	for _, value := range in.items(flag) {
		typed, err := in.path(p, value)
		if err != nil {
			return nil, err
		}
		if folder != "" {
			typed = p.Target(folder, value, typed)
		}
		targets = append(targets, typed)
	}
	return targets, nil
}
