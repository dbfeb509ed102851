package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func acceptCommand() command {
	return command{name: "accept", alias: "accept", summary: "Record that the user accepts the result", args: "[WORDS]",
		about:   "Acceptance holds for the change as it is now, and stands in for no other gate.",
		example: `zl workflow accept --source user-message --request "looks good"`, flags: consentFlags(signFlags(idFlag())...),
		run: with(func(in *invocation, p *govern.Project) error {
			word, err := in.word(in.words())
			if err != nil {
				return err
			}
			j, err := p.Accept(in.ctx, in.id(), word, nil)
			return in.done(j, err, "accepted")
		})}
}

func waiveCommand() command {
	return command{name: "waive", alias: "waive", summary: "Record that the user lets a gate's findings stand", args: "GATE [REASON]",
		about: "GATE is one of " + strings.Join(gates.Waivable(), ", ") + ". The waiver covers\n" +
			"the findings there are now, on the change as it is now. At a terminal, zl asks about each.",
		example: `zl workflow waive tests --reason "the limit changed on purpose" --source user-message --request "yes, waive it"`,
		flags:   consentFlags(signFlags(str("reason", "`WHY` the findings may stand"), strictFlag(), idFlag())...),
		run: with(func(in *invocation, p *govern.Project) error {
			gate, gateErr := require("gate", in.flags.Args().First(), gates.Waivable()...)
			word, err := in.word("")
			if err = cmp.Or(gateErr, err); err != nil {
				return err
			}
			waiver := govern.Waiver{Gate: gate, Word: word, Reason: strings.TrimSpace(cmp.Or(in.flags.String("reason"), strings.Join(in.flags.Args().Tail(), " ")))}
			if word.Observed && !in.flags.IsSet("statement") && !in.flags.IsSet("signature") {
				if waiver.Shown, err = p.Judge(in.ctx, in.id()); err != nil {
					return err
				}
				if err := in.pickFindings(&waiver); err != nil {
					return err
				}
			} else if waiver.Reason == "" {
				return fault.Usage("a waiver needs --reason")
			}
			j, err := p.Waive(in.ctx, in.id(), waiver)
			return in.done(j, err, "waived "+gate)
		})}
}

const declined = "declined"

// pickFindings asks about each open finding, and for a reason if there is none yet.
func (in *invocation) pickFindings(waiver *govern.Waiver) (err error) {
	open := waiver.Shown.Verdict.Gate(waiver.Gate).Open()
	for _, finding := range open {
		in.showFinding(finding)
		if yes, err := in.confirm("Waive this finding?"); err != nil {
			return err
		} else if yes {
			waiver.Keys = append(waiver.Keys, finding.Key)
		}
	}
	if len(waiver.Keys) > 0 && waiver.Reason == "" {
		waiver.Reason, err = in.ask("Why?")
	}
	if err == nil && len(open) > 0 && (len(waiver.Keys) == 0 || waiver.Reason == "") {
		return fault.Failed(declined, "nothing was waived; a waiver needs a finding and a reason").Then("zl workflow status")
	}
	return err
}

func completeCommand() command {
	return command{name: "complete", summary: "Finish the workflow, if its gates allow",
		about:   "At a terminal, it shows the change and asks for acceptance.",
		example: "zl workflow complete", flags: []cli.Flag{idFlag(), strictFlag(), toggle("sign", "sign what the user agrees to at the terminal")},
		run: with(func(in *invocation, p *govern.Project) error {
			if in.atTerminal() {
				if err := in.review(p); err != nil && !fault.Is(err, declined) {
					return err
				}
			}
			j, err := p.Complete(in.ctx, in.id())
			if err != nil {
				return err
			}
			in.showGates(j)
			if j.Workflow.Status == workflow.Complete && (j.Verdict.Eligible() || j.JustCompleted) {
				in.say("workflow complete %s", j.Workflow.ID)
				for _, offer := range j.Offers {
					in.print("worth remembering? " + offer)
				}
				in.showNext(j)
				return nil
			}
			in.say("workflow completion blocked; state unchanged")
			return in.conclude(j)
		})}
}

// review asks the user for what only they can give, if nothing else is left.
func (in *invocation) review(p *govern.Project) error {
	j, err := p.Judge(in.ctx, in.id())
	if err != nil || j.Workflow.Ended() {
		return err
	}
	word, blocking := govern.Word{Observed: true, Sign: in.signer()}, j.Verdict.Blocking("acceptance")
	if slices.ContainsFunc(blocking, func(g gates.Gate) bool {
		return g.ID != "tests" && g.ID != "verification" || !strings.Contains(g.Next, "zl workflow waive")
	}) {
		return nil
	}
	for _, gate := range blocking {
		in.print(in.stateWord(gate.State) + " " + gate.ID)
		waiver := govern.Waiver{Gate: gate.ID, Word: word, Shown: j}
		if err := in.pickFindings(&waiver); err != nil {
			return err
		}
		if j, err = p.Waive(in.ctx, in.id(), waiver); err != nil {
			return err
		}
	}
	if len(j.Verdict.Blocking("acceptance")) > 0 || j.Verdict.Eligible() {
		return nil
	}
	in.showResult(p, j)
	if yes, err := in.confirm("Accept this result?"); err != nil || !yes {
		return err
	}
	_, err = p.Accept(in.ctx, in.id(), word, j)
	return err
}

// showResult prints what the user is asked to accept: the change, what was written, and the risks.
func (in *invocation) showResult(p *govern.Project, j *govern.Judgement) {
	const linesPerFile, filesWithDiff = 60, 20
	in.say("%s: %s", j.Workflow.ID, j.Workflow.Request)
	for i, c := range j.Facts.Change {
		if c.Exempt && j.Facts.Effect() != workflow.ChangesCode {
			continue
		}
		in.say("%s %s", c.Verb(), c.Path)
		if i < filesWithDiff {
			if edits, ok := p.Repo.Compare(in.ctx, c.Change); ok {
				in.quote(edits.Unified(), linesPerFile)
			}
		}
	}
	for _, gate := range workflow.AuthoredGates() {
		if mark, marked := j.Workflow.Marks[gate]; marked {
			data, _ := p.Read(mark.Path) // its gate has vouched for it
			in.say("%s %s", gate, mark.Path)
			in.quote(text.Decode(data), linesPerFile)
		}
	}
	for _, gate := range j.Verdict {
		if gate.ID == "verification" || gate.State == gates.Risk {
			in.print(in.stateWord(gate.State) + " " + gate.ID + " " + gate.Detail)
			in.showFindings(gate)
		}
	}
}
