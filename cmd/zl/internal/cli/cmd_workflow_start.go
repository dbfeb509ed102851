package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

type startOptions struct {
	intent           string
	allow            list
	requirements     list
	issues           list
	base             string
	id               string
	acceptCompletion bool
	fresh            bool
	grant            string
	milestone        string
	contractDigest   string
	strict           bool
	consent          consentOptions
	design           designOptions
}

// startCommands has a command for each kind of workflow. They share their parent's flags.
func startCommands() command {
	var opts startOptions
	flags := []cli.Flag{
		intentFlag(&opts.intent),
		allowFlag(&opts.allow),
		listFlag(&opts.requirements, "requirement", "name the requirement `ID` that the work is for"),
		listFlag(&opts.issues, "issue", "write the result back to `FILE`"),
		stringFlag(&opts.base, "base", "measure the change from `REF`, not from HEAD"),
		stringFlag(&opts.id, "id", "use this `ID`; an id is never reused"),
		boolFlag(&opts.acceptCompletion, "accept-completion", "the user accepts the result in advance"),
		boolFlag(&opts.fresh, "fresh", "the user agrees not to carry on from unfinished work"),
		stringFlag(&opts.grant, "authorization", "work under the grant `ID`"),
		stringFlag(&opts.milestone, "milestone", "the milestone's `ID`; under a grant, the one whose objective is the request"),
		stringFlag(&opts.contractDigest, "contract-digest", "the `DIGEST` that the milestone's contract must have"),
		strictFlag(&opts.strict),
	}
	group := command{
		name:    "run",
		summary: "Start a workflow",
		about:   "Starting exits 0 even though gates are open. At a terminal, starting a workflow is the user's request.",
		example: `zl workflow run debug "refunds over the limit are approved" --intent fix --source user-message`,
		flags:   append(flags, opts.consent.flags()...),
	}
	for _, kind := range workflow.Kinds() {
		group.sub = append(group.sub, command{
			name:     kind.Name,
			alias:    kind.Name,
			summary:  kind.Summary,
			args:     "[REQUEST]",
			example:  "zl " + kind.Name + ` "REQUEST" --source user-message`,
			flags:    opts.design.flags(kind),
			inherits: group.flags,
			run: inProject(func(ctx context.Context, in *invocation, p *project.Project) error {
				return runStart(ctx, in, p, kind, opts)
			}),
		})
	}
	return group
}

func intentFlag(into *string) cli.Flag {
	return stringFlag(into, "intent", "`INTENT`: fix, diagnose-only (the default for debug) or current-workflow-only")
}

func chooseIntent(given string) (string, error) {
	return choose("--intent", given, workflow.Fix, workflow.DiagnoseOnly, workflow.AsKind)
}

func allowFlag(into *list) cli.Flag {
	return listFlag(into, "allow", "let only paths that match `GLOB` change")
}

func runStart(ctx context.Context, in *invocation, p *project.Project, kind workflow.Kind, opts startOptions) error {
	request, err := opts.request(ctx, in, p, kind)
	if err != nil {
		return err
	}
	started, err := lifecycle.Start(ctx, p, request)
	if err != nil {
		return err
	}
	j := started.Judgement
	in.data = j.Report()
	showDesign(in, started.Design)
	in.say("workflow %s", j.Workflow.ID)
	in.sayInFull("facade %s", facade(j.Verdict))
	if !in.isBrief() {
		in.wrote(p, started.Files...)
	} else if !in.atTerminal() {
		in.say("read %s", started.Packet)
	}
	in.sayInFull(noHeavyRefresh)
	in.showVerdict(j)
	in.showNext(j)
	return nil
}

func (o startOptions) request(ctx context.Context, in *invocation, p *project.Project, kind workflow.Kind) (lifecycle.Request, error) {
	intent, err := chooseIntent(o.intent)
	if err != nil {
		return lifecycle.Request{}, err
	}
	work := cmp.Or(in.words(), o.consent.request.value)
	claim, err := o.consent.claim(ctx, in, work)
	if err != nil {
		return lifecycle.Request{}, err
	}
	claim.Summarised = !o.consent.request.given
	writebacks, err := writebackTargets(p, "issues", o.issues)
	if err != nil {
		return lifecycle.Request{}, err
	}
	asked, err := o.design.asked()
	if err != nil {
		return lifecycle.Request{}, err
	}
	if claim.Relayed && !claim.Given() {
		return lifecycle.Request{}, fault.Usage("--source user-message needs the user's request as an argument")
	}
	return lifecycle.Request{
		Request:          briefing.Request{Kind: kind, Text: work, Design: asked},
		Intent:           intent,
		ID:               o.id,
		Base:             o.base,
		Allow:            o.allow.items(),
		Requirements:     o.requirements.items(),
		Writebacks:       writebacks,
		Grant:            o.grant,
		Milestone:        o.milestone,
		ContractDigest:   o.contractDigest,
		Claim:            claim,
		AcceptCompletion: o.acceptCompletion,
		Fresh:            o.fresh,
		Strict:           o.strict,
	}, nil
}

// facade sums a verdict up in the word that Zhulong's scripts read.
func facade(verdict gates.Verdict) string {
	switch {
	case !verdict.Eligible():
		return "BLOCKED"
	case slices.ContainsFunc(verdict, func(gate gates.Gate) bool { return gate.State != gates.Pass }):
		return "PASS_WITH_WARNINGS"
	}
	return "PASS"
}

// writebackTargets resolves the values of a flag such as --issue, each of which is a file or the name of a record in folder.
func writebackTargets(p *project.Project, folder string, values list) ([]string, error) {
	var targets []string
	for _, value := range values.items() {
		asPath, err := p.Resolve(value)
		if err != nil {
			return nil, err
		}
		targets = append(targets, lifecycle.Target(p, folder, value, asPath))
	}
	return targets, nil
}
