package cli

import (
	"cmp"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

func verboseFlag() cli.Flag { return toggle("verbose", "show the commands' output as it comes") }

func checkCommand() command {
	return command{name: "check", summary: "Run the checks and replays that are due, record them, and judge",
		about: "It exits 0 when nothing but the user's acceptance is left. With no workflow, even with no zl init,\n" +
			"it judges the change since --base and leaves nothing in the project.",
		example: "zl check --base main --intent fix",
		flags: []cli.Flag{
			str("base", "without a workflow, judge the change since `REF` (default HEAD)"),
			str("intent", "without a workflow, `fix` also asks for a test that notices the bug"),
			list("check", "run only the check `NAME`"),
			toggle("force", "run everything again, whatever passed before"),
			strictFlag(), verboseFlag(), idFlag(),
		},
		run: with(func(in *invocation, p *govern.Project) error {
			intent, err := choose("--intent", in.flags.String("intent"), workflow.Fix)
			if err != nil {
				return err
			}
			checked, err := p.Check(in.ctx, govern.CheckOptions{ID: in.id(), Base: in.flags.String("base"), Intent: intent, Only: in.items("check"), Force: in.flags.Bool("force")})
			if in.showRuns(checked); err != nil {
				return err
			}
			in.showGates(checked.Judgement)
			in.say("check %s", passOrFail(len(checked.Verdict.Blocking("acceptance")) == 0))
			return in.conclude(checked.Judgement, "acceptance")
		})}
}

func nextCommand() command {
	return command{name: "next", summary: "Say what to do now", about: "A suggestion is no permission.", example: "zl next",
		run: with(func(in *invocation, p *govern.Project) error {
			steps, err := p.Next(in.ctx)
			if err != nil {
				return err
			}
			in.data = struct {
				Steps []govern.Step `json:"steps"`
			}{steps}
			in.say("zl next")
			for i, step := range steps {
				in.say("%d. %s - %s", i+1, in.forReader(step.Command), step.Reason)
			}
			in.say(noHeavyRefresh)
			return nil
		})}
}

func gateCheckCommand() command {
	return command{name: "gate-check", alias: "gate-check", summary: "Print each gate's state", example: "zl gate-check",
		flags: []cli.Flag{idFlag(), strictFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			j, err := p.Judge(in.ctx, in.id())
			if fault.Is(err, "no_workflow") {
				in.say("FAIL workflow-state missing")
			}
			if err != nil {
				return err
			}
			in.showGates(j)
			return in.conclude(j)
		})}
}

func statusCommand() command {
	return command{name: "status", alias: "status", summary: "Show the workflow and its gates", example: "zl workflow status", flags: []cli.Flag{idFlag(), strictFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			j, err := p.Judge(in.ctx, in.id())
			if err != nil {
				return err
			}
			in.say("workflow %s", j.Workflow.ID)
			in.say("status %s", j.Workflow.Status)
			in.showGates(j)
			return in.conclude(j)
		})}
}

func auditCommand() command {
	return command{name: "audit", summary: "Show the gates with the next step for each, and write them to a report", example: "zl workflow audit",
		flags: []cli.Flag{idFlag(), strictFlag()},
		run: with(func(in *invocation, p *govern.Project) error {
			j, err := p.Judge(in.ctx, in.id())
			if err != nil {
				return err
			}
			in.say("workflow %s", j.Workflow.ID)
			in.showGates(j)
			var lines []string
			for _, gate := range j.Verdict {
				if lines = append(lines, string(gate.State)+" "+gate.ID+" "+gate.Detail); gate.Next != "" {
					in.say("next %s: %s", gate.ID, gate.Next)
					lines = append(lines, "next "+gate.ID+": "+gate.Next)
				}
			}
			return cmp.Or(in.writeReport(p, j.Workflow.Dir()+"/WORKFLOW_AUDIT.md", "Workflow audit", string(passOrFail(j.Verdict.Eligible())), lines), in.conclude(j))
		})}
}
