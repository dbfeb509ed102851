package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

func workflowCommands() command {
	return command{name: "workflow", summary: "Start, follow and finish governed work", sub: slices.Concat([]command{
		runCommand(), statusCommand(), continueCommand(), decisionsCommand(), amendCommand(), acceptCommand(), waiveCommand(), completeCommand(),
		blockCommand(), abandonCommand(), listCommand(), switchCommand(), logCommand(), auditCommand(), gateCheckCommand(), completionCheckCommand(),
	}, grantCommands(), handoffCommands())}
}

// done reports a recorded act, and what comes after it.
func (in *invocation) done(j *govern.Judgement, err error, act string) error {
	if err == nil {
		in.data = j.Report()
		in.say("%s %s", act, j.Workflow.ID)
		if j.Workflow.Status == workflow.Running {
			in.showNext(j)
		}
	}
	return err
}

func continueCommand() command {
	return command{name: "continue", summary: "Mark a written plan, implementation note or verification", args: "[GATE [FILE]]",
		about:   "The file is pinned by what it says. Reformatting it or ticking its boxes changes nothing; rewriting it does.",
		example: `zl workflow continue --gate plan --note "limits.js says 50000; the spec says 30000"`,
		flags: []cli.Flag{str("gate", "`GATE`: plan, implementation or verification"), str("evidence", "the `FILE`, if not the usual one in the workflow's folder"),
			str("note", "write `TEXT` to the usual file, and mark it"), idFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			args := in.flags.Args().Slice()
			if in.flags.IsSet("gate") {
				args = append([]string{in.flags.String("gate")}, args...)
			}
			args = append(args, "", "")
			gate, gateErr := require("gate", args[0], workflow.AuthoredGates()...)
			file, err := in.path(p, cmp.Or(in.flags.String("evidence"), args[1]))
			if err = cmp.Or(gateErr, err); err != nil {
				return err
			}
			if file != "" && in.flags.IsSet("note") {
				return fault.Usage("give a file or --note, not both")
			}
			j, err := p.Mark(in.ctx, in.id(), gate, file, in.flags.String("note"))
			if err != nil {
				return err
			}
			in.say("mark %s", gate)
			in.showGates(j)
			in.showNext(j)
			return nil
		})}
}

func decisionsCommand() command {
	return command{name: "decisions", summary: "Show or update the decision record",
		about:   "Each list that is given replaces that list, and \"\" empties it. The others stay. Lists are split at commas.",
		example: `zl workflow decisions --confirmed "the limit is 30000" --open-questions ""`,
		flags: []cli.Flag{list("confirmed", "a `LIST` of what the user decided"), list("assumptions", "a `LIST` of what is taken for granted"),
			list("contradictions", "a `LIST` of what disagrees"), list("open-questions", "a `LIST` of what the user has yet to answer"),
			str("material-decision-required", "`true` while a decision that matters is pending, false once it is made"),
			str("file", "read the lists from a JSON or YAML `FILE`"), idFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			update, err := in.decisionUpdate(p)
			if err != nil {
				return err
			}
			var j *govern.Judgement
			verb := "recorded"
			if update.Empty() {
				j, err = p.Judge(in.ctx, in.id())
				verb = "unchanged"
			} else {
				j, err = p.Decide(in.ctx, in.id(), update)
			}
			if err != nil {
				return err
			}
			record := cmp.Or(j.Workflow.Decisions, &workflow.Decided{})
			in.data = struct {
				govern.Report
				Decisions *workflow.Decided `json:"decisions"`
			}{j.Report(), j.Workflow.Decisions}
			in.say("decisions %s %s", verb, j.Workflow.ID)
			for i, items := range [][]string{record.OpenQuestions, record.Contradictions, record.Confirmed, record.Assumptions} {
				in.say("%s %d", []string{"open questions", "contradictions", "confirmed", "assumptions"}[i], len(items))
				for _, item := range items {
					in.say("- %s", item)
				}
			}
			if len(j.Facts.Disputed) > 0 {
				in.say("contradictions in memory %d", len(j.Facts.Disputed))
				in.bullets(j.Facts.Disputed)
			}
			return nil
		})}
}

func (in *invocation) decisionUpdate(p *govern.Project) (govern.DecisionUpdate, error) {
	var file struct {
		govern.DecisionUpdate
		Hyphenated []string `json:"open-questions"`
	}
	if name, err := in.path(p, in.flags.String("file")); err != nil {
		return file.DecisionUpdate, err
	} else if name != "" {
		data, err := p.Read(name)
		if err != nil {
			return file.DecisionUpdate, fault.Failed("file_missing", "%s cannot be read", name).Then("check the path given to --file")
		}
		if _, err := datafile.Load(name, data, "decisions", &file); err != nil {
			return file.DecisionUpdate, err
		}
	}
	update := file.DecisionUpdate
	if file.Hyphenated != nil {
		update.OpenQuestions = append(file.Hyphenated, update.OpenQuestions...)
	}
	for flag, part := range map[string]*[]string{"confirmed": &update.Confirmed, "assumptions": &update.Assumptions,
		"contradictions": &update.Contradictions, "open-questions": &update.OpenQuestions} {
		if in.flags.IsSet(flag) {
			*part = []string{}
		}
		for _, value := range in.flags.StringSlice(flag) {
			*part = append(*part, splitProse(value)...)
		}
	}
	pending, err := choose("--material-decision-required", in.flags.String("material-decision-required"), "true", "false")
	if pending != "" {
		update.MaterialDecisionRequired = new(pending == "true")
	}
	return update, err
}

// splitProse splits a list at commas, but not inside a number such as 30,000.
func splitProse(list string) []string {
	var items []string
	for part := range strings.SplitSeq(list, ",") {
		last := len(items) - 1
		isDigit := func(s string) bool { _, err := strconv.ParseUint(s, 10, 16); return err == nil }
		if last >= 0 && len(part) >= 3 && isDigit(part[:3]) && items[last] != "" && isDigit(items[last][len(items[last])-1:]) {
			items[last] += "," + part
		} else {
			items = append(items, part)
		}
	}
	return items
}

func amendCommand() command {
	return command{name: "amend", summary: "Widen the workflow with the user's consent, keeping its base", args: "[WORDS]",
		about:   "With neither --intent nor --allow, it records that the user asked for the work.",
		example: `zl workflow amend --intent fix --source user-message --request "now fix it"`,
		flags:   consentFlags(intentFlag(), allowFlag(), idFlag()),
		run: with(func(in *invocation, p *govern.Project) error {
			intent, intentErr := in.intent()
			word, err := in.word(in.words())
			if err = cmp.Or(intentErr, err); err != nil {
				return err
			}
			j, err := p.Amend(in.ctx, in.id(), intent, in.items("allow"), word)
			return in.done(j, err, "amended")
		})}
}

func blockCommand() command {
	return command{name: "block", summary: "Stop unfinished, and say why", args: "[REASON]",
		about:   "This is the honest way to stop. The workflow's limits stay in force, and zl check takes it up again.",
		example: `zl workflow block --reason "the spec gives two limits"`, flags: []cli.Flag{str("reason", "`WHY` the work cannot go on"), idFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			reason := cmp.Or(strings.TrimSpace(in.flags.String("reason")), in.words())
			if reason == "" {
				return fault.Usage("say why with --reason")
			}
			j, err := p.Block(in.ctx, in.id(), reason)
			return in.done(j, err, "blocked")
		})}
}

func abandonCommand() command {
	return command{name: "abandon", summary: "End the workflow unfinished, with the user's consent", args: "[WORDS]",
		about:   "Its changes stay in the tree. A workflow begun over them inherits its base and its policy.",
		example: `zl workflow abandon --source user-message --request "drop it"`, flags: consentFlags(str("reason", "`WHY` it ends"), idFlag()),
		run: with(func(in *invocation, p *govern.Project) error {
			word, err := in.word(in.words())
			if err != nil {
				return err
			}
			j, err := p.Abandon(in.ctx, in.id(), in.flags.String("reason"), word)
			return in.done(j, err, "abandoned")
		})}
}

func switchCommand() command {
	return command{name: "switch", summary: "Make an unfinished workflow the active one", args: "ID", example: "zl workflow switch debug-refund-limit-k3f9xa",
		flags: []cli.Flag{str("id", "the workflow's `ID`")},
		run: with(func(in *invocation, p *govern.Project) error {
			id := cmp.Or(in.words(), in.id())
			if id == "" {
				return fault.Usage("name the workflow").Then("zl workflow list")
			}
			if err := p.Switch(in.ctx, id); err != nil {
				return err
			}
			j, err := p.Judge(in.ctx, id)
			return in.done(j, err, "workflow")
		})}
}
