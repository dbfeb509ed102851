package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

func contextCommands() command {
	group := command{name: "context", summary: "Print what an agent should know, within a budget", args: "[REQUEST]", example: `zl context --budget 800 "the refund limit"`,
		about: "Without a request it is about the active workflow. Blocking rules are never cut.",
		flags: []cli.Flag{&cli.IntFlag{Name: "budget", Usage: "keep to about this many `TOKENS`", Value: briefing.DefaultBudget, Validator: func(tokens int) error {
			if tokens < 1 || tokens > 1e9 {
				return errors.New("give a number of tokens above zero")
			}
			return nil
		}}}, run: with(printContext)}
	for _, name := range [][2]string{{"debug", "debug"}, {"execute", "execute-phase"}} {
		kind, _ := workflow.KindNamed(name[1])
		group.sub = append(group.sub, command{name: name[0], summary: "Write the packet for " + kind.Name + ", and start nothing", args: "[REQUEST]", inherits: group.flags,
			example: "zl context " + name[0] + ` "the refund limit"`, run: brief(name[0], kind, false)})
	}
	return group
}

func printContext(in *invocation, p *govern.Project) error {
	sections, err := p.Context(in.ctx, in.words())
	if err != nil {
		return err
	}
	packet := briefing.Assemble(sections, in.flags.Int("budget"))
	if in.data = packet; packet.Text != "" {
		in.print(strings.TrimSuffix(packet.Text, "\n"))
	}
	if packet.Tokens > packet.Budget {
		in.note("the blocking rules alone take %d tokens, and are never cut", packet.Tokens)
	}
	if len(packet.Omitted) > 0 && !strings.Contains(packet.Text, "Left out: ") {
		in.note("everything else is left out; raise --budget")
	}
	return nil
}

func designFlags(kind workflow.Kind) []cli.Flag {
	if kind.Name != "ui-phase" {
		return nil
	}
	return []cli.Flag{str("design-strategy", "`MODE`: "+strings.Join(design.Strategies(), ", ")), str("taste", "the built-in taste guidance: `auto`, enabled or disabled")}
}

// askDesign passes the user's flags on, and has the decision printed.
func (in *invocation) askDesign(request *govern.Request) error {
	var strategyErr, tasteErr error
	request.Design.Strategy, strategyErr = choose("--design-strategy", in.flags.String("design-strategy"), design.Strategies()...)
	request.Design.Taste, tasteErr = choose("--taste", in.flags.String("taste"), design.Tastes()...)
	request.Decided = func(d design.Decision) {
		in.say("design %s, confidence %s, taste %s: %s", d.Mode, d.Confidence, d.TasteApplied, d.Reason)
		if d.NeedsClarification {
			in.say("ask the user: %s", d.Question)
		}
	}
	return cmp.Or(strategyErr, tasteErr)
}

// brief is a command that prepares work without starting it.
func brief(name string, kind workflow.Kind, handoff bool) func(*invocation) error {
	return with(func(in *invocation, p *govern.Project) error {
		request := govern.Request{Kind: kind, Text: in.words(), Budget: in.flags.Int("budget")}
		if err := in.askDesign(&request); err != nil {
			return err
		}
		written, err := p.Brief(in.ctx, request, handoff)
		if err != nil {
			return err
		}
		in.data = struct {
			Files []string `json:"files"`
		}{written}
		if in.wrote(p, written...); handoff {
			in.say("public $zl-%s %s", name, in.words())
			in.say("zl-native workflow handoff recorded")
		}
		return nil
	})
}

func handoffCommands() []command {
	var commands []command
	for _, kind := range workflow.Kinds() {
		commands = append(commands, command{name: kind.Name, summary: "Write the packet and handoff for " + kind.Name + ", and start nothing",
			args: "[REQUEST]", example: "zl workflow " + kind.Name + ` "REQUEST"`, flags: designFlags(kind), run: brief(kind.Name, kind, true)})
	}
	return commands
}
