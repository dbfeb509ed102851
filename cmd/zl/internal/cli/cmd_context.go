package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

type contextOptions struct {
	budget int
}

func contextCommands() command {
	var opts contextOptions
	group := command{
		name:    "context",
		summary: "Print what an agent should know, within a budget",
		about:   "Without a request it is about the active workflow. Blocking rules are never cut.",
		args:    "[REQUEST]",
		example: `zl context --budget 800 "the refund limit"`,
		flags: []cli.Flag{
			&cli.IntFlag{
				Destination: &opts.budget,
				Name:        "budget",
				Usage:       "keep to about this many `TOKENS`",
				Value:       briefing.DefaultBudget,
				Validator:   validateBudget,
			},
		},
		run: inProjectWith(&opts, runContext),
	}
	packetCommand := func(name, kindName string) command {
		kind, _ := workflow.KindNamed(kindName)
		return command{
			name:     name,
			summary:  "Write the packet for " + kind.Name + ", and start nothing",
			args:     "[REQUEST]",
			example:  "zl context " + name + ` "the refund limit"`,
			inherits: group.flags,
			run: inProject(func(ctx context.Context, in *invocation, p *project.Project) error {
				return runContextPacket(ctx, in, p, kind, opts)
			}),
		}
	}
	group.sub = []command{packetCommand("debug", "debug"), packetCommand("execute", "execute-phase")}
	return group
}

func validateBudget(tokens int) error {
	if tokens < 1 || tokens > 1e9 {
		return errors.New("give a number of tokens above zero")
	}
	return nil
}

func runContext(ctx context.Context, in *invocation, p *project.Project, opts contextOptions) error {
	sections, err := briefing.Context(ctx, p, in.words())
	if err != nil {
		return err
	}
	packet := briefing.Assemble(sections, opts.budget)
	in.data = packet
	if packet.Text != "" {
		in.printText(packet.Text)
	}
	if packet.Tokens > packet.Budget {
		in.note("the blocking rules alone take %d tokens, and are never cut", packet.Tokens)
	}
	if packet.OmitsSilently() {
		in.note("everything else is left out; raise --budget")
	}
	return nil
}

type packetData struct {
	Files []string `json:"files"`
}

func runContextPacket(ctx context.Context, in *invocation, p *project.Project, kind workflow.Kind, opts contextOptions) error {
	written, err := briefing.WriteForProposal(ctx, p, briefing.Request{Kind: kind, Text: in.words(), Budget: opts.budget}, false)
	if err != nil {
		return err
	}
	showPacket(in, p, written)
	return nil
}

func showPacket(in *invocation, p *project.Project, written briefing.Written) {
	in.data = packetData{Files: written.Files}
	showDesign(in, written.Design)
	in.wrote(p, written.Files...)
}

func handoffCommand(kind workflow.Kind) command {
	var opts designOptions
	return command{
		name:    kind.Name,
		summary: "Write the packet and handoff for " + kind.Name + ", and start nothing",
		args:    "[REQUEST]",
		example: "zl workflow " + kind.Name + ` "REQUEST"`,
		flags:   opts.flags(kind),
		run: inProject(func(ctx context.Context, in *invocation, p *project.Project) error {
			return runHandoff(ctx, in, p, kind, opts)
		}),
	}
}

func runHandoff(ctx context.Context, in *invocation, p *project.Project, kind workflow.Kind, opts designOptions) error {
	asked, err := opts.asked()
	if err != nil {
		return err
	}
	written, err := briefing.WriteForProposal(ctx, p, briefing.Request{Kind: kind, Text: in.words(), Design: asked}, true)
	if err != nil {
		return err
	}
	showPacket(in, p, written)
	in.say("public $zl-%s %s", kind.Name, in.words())
	in.say("zl-native workflow handoff recorded")
	return nil
}

// designOptions are the flags of work on a user interface.
type designOptions struct {
	strategy string
	taste    string
}

func (o *designOptions) flags(kind workflow.Kind) []cli.Flag {
	if kind.Name != "ui-phase" {
		return nil
	}
	return []cli.Flag{
		stringFlag(&o.strategy, "design-strategy", "`MODE`: "+strings.Join(design.Strategies(), ", ")),
		stringFlag(&o.taste, "taste", "the built-in taste guidance: `auto`, enabled or disabled"),
	}
}

func (o *designOptions) asked() (planning.Design, error) {
	strategy, err := choose("--design-strategy", o.strategy, design.Strategies()...)
	if err != nil {
		return planning.Design{}, err
	}
	taste, err := choose("--taste", o.taste, design.Tastes()...)
	if err != nil {
		return planning.Design{}, err
	}
	return planning.Design{Strategy: strategy, Taste: taste}, nil
}

// showDesign prints a design decision, if one was made.
func showDesign(in *invocation, decision *design.Decision) {
	if decision == nil {
		return
	}
	in.say("design %s, confidence %s, taste %s: %s", decision.Mode, decision.Confidence, decision.TasteApplied, decision.Reason)
	if decision.NeedsClarification {
		in.say("ask the user: %s", decision.Question)
	}
}
