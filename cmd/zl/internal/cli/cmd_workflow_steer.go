package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

type continueOptions struct {
	gate     optional[string]
	evidence string
	note     optional[string]
	id       string
}

func continueCommand() command {
	var opts continueOptions
	return command{
		name:    "continue",
		summary: "Mark a written plan, implementation note or verification",
		about:   "The file is pinned by what it says. Reformatting it or ticking its boxes changes nothing; rewriting it does.",
		args:    "[GATE [FILE]]",
		example: `zl workflow continue --gate plan --note "limits.js says 50000; the spec says 30000"`,
		flags: []cli.Flag{
			optionalStringFlag(&opts.gate, "gate", "`GATE`: plan, implementation or verification"),
			stringFlag(&opts.evidence, "evidence", "the `FILE`, if not the usual one in the workflow's folder"),
			optionalStringFlag(&opts.note, "note", "write `TEXT` to the usual file, and mark it"),
			idFlag(&opts.id),
		},
		run: inProjectWith(&opts, runContinue),
	}
}

// gateAndFile takes each from its flag, or else from the next argument.
func (o continueOptions) gateAndFile(in *invocation) (gate, file string) {
	if o.gate.given {
		return o.gate.value, cmp.Or(o.evidence, in.arg(0))
	}
	return in.arg(0), cmp.Or(o.evidence, in.arg(1))
}

func runContinue(ctx context.Context, in *invocation, p *project.Project, opts continueOptions) error {
	typedGate, typedFile := opts.gateAndFile(in)
	gate, err := require("gate", typedGate, workflow.AuthoredGates()...)
	if err != nil {
		return err
	}
	file, err := p.Resolve(typedFile)
	if err != nil {
		return err
	}
	if file != "" && opts.note.given {
		return fault.Usage("give a file or --note, not both")
	}
	j, err := lifecycle.Mark(ctx, p, judge.Options{ID: opts.id}, lifecycle.Marking{Gate: gate, File: file, Note: opts.note.value})
	if err != nil {
		return err
	}
	in.data = j.Report()
	in.say("mark %s", gate)
	in.showVerdict(j)
	in.showNext(j)
	return nil
}

type amendOptions struct {
	intent  string
	allow   list
	id      string
	consent consentOptions
}

func amendCommand() command {
	var opts amendOptions
	return command{
		name:    "amend",
		summary: "Widen the workflow with the user's consent, keeping its base",
		about:   "With neither --intent nor --allow, it records that the user asked for the work.",
		args:    "[WORDS]",
		example: `zl workflow amend --intent fix --source user-message --request "now fix it"`,
		flags:   append([]cli.Flag{intentFlag(&opts.intent), allowFlag(&opts.allow), idFlag(&opts.id)}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runAmend),
	}
}

func runAmend(ctx context.Context, in *invocation, p *project.Project, opts amendOptions) error {
	intent, err := chooseIntent(opts.intent)
	if err != nil {
		return err
	}
	claim, err := opts.consent.claim(ctx, in, in.words())
	if err != nil {
		return err
	}
	amendment := lifecycle.Amendment{Intent: intent, Allow: opts.allow.items(), Claim: claim}
	j, err := lifecycle.Amend(ctx, p, judge.Options{ID: opts.id}, amendment)
	if err != nil {
		return err
	}
	in.showAct("amended", j)
	return nil
}

type blockOptions struct {
	reason string
	id     string
}

func blockCommand() command {
	var opts blockOptions
	return command{
		name:    "block",
		summary: "Stop unfinished, and say why",
		about:   "This is the honest way to stop. The workflow's limits stay in force, and zl check takes it up again.",
		args:    "[REASON]",
		example: `zl workflow block --reason "the spec gives two limits"`,
		flags:   []cli.Flag{stringFlag(&opts.reason, "reason", "`WHY` the work cannot go on"), idFlag(&opts.id)},
		run:     inProjectWith(&opts, runBlock),
	}
}

func runBlock(ctx context.Context, in *invocation, p *project.Project, opts blockOptions) error {
	reason := cmp.Or(strings.TrimSpace(opts.reason), in.words())
	if reason == "" {
		return fault.Usage("say why with --reason")
	}
	j, err := lifecycle.Block(ctx, p, judge.Options{ID: opts.id}, reason)
	if err != nil {
		return err
	}
	in.showAct("blocked", j)
	return nil
}

type abandonOptions struct {
	reason  string
	id      string
	consent consentOptions
}

func abandonCommand() command {
	var opts abandonOptions
	return command{
		name:    "abandon",
		summary: "End the workflow unfinished, with the user's consent",
		about:   "Its changes stay in the tree. A workflow begun over them inherits its base and its policy.",
		args:    "[WORDS]",
		example: `zl workflow abandon --source user-message --request "drop it"`,
		flags:   append([]cli.Flag{stringFlag(&opts.reason, "reason", "`WHY` it ends"), idFlag(&opts.id)}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runAbandon),
	}
}

func runAbandon(ctx context.Context, in *invocation, p *project.Project, opts abandonOptions) error {
	claim, err := opts.consent.claim(ctx, in, in.words())
	if err != nil {
		return err
	}
	j, err := lifecycle.Abandon(ctx, p, judge.Options{ID: opts.id}, opts.reason, claim)
	if err != nil {
		return err
	}
	in.showAct("abandoned", j)
	return nil
}

func switchCommand() command {
	var opts idOptions
	return command{
		name:    "switch",
		summary: "Make an unfinished workflow the active one",
		args:    "ID",
		example: "zl workflow switch debug-refund-limit-k3f9xa",
		flags:   []cli.Flag{stringFlag(&opts.id, "id", "the workflow's `ID`")},
		run:     inProjectWith(&opts, runSwitch),
	}
}

func runSwitch(ctx context.Context, in *invocation, p *project.Project, opts idOptions) error {
	id := cmp.Or(in.words(), opts.id)
	if id == "" {
		return fault.Usage("name the workflow").Then("zl workflow list")
	}
	if err := lifecycle.Switch(ctx, p, id); err != nil {
		return err
	}
	j, err := judge.Judge(ctx, p, judge.Options{ID: id})
	if err != nil {
		return err
	}
	in.showAct("workflow", j)
	return nil
}
