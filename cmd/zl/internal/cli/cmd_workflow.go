package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func workflowCommands() command {
	commands := []command{
		startCommands(),
		statusCommand(),
		continueCommand(),
		decisionsCommand(),
		amendCommand(),
		acceptCommand(),
		waiveCommand(),
		completeCommand(),
		blockCommand(),
		abandonCommand(),
		workflowListCommand(),
		switchCommand(),
		parkCommand(),
		resumeCommand(),
		discardCommand(),
		forkCommand(),
		logCommand(),
		workflowAuditCommand(),
		gateCheckCommand(),
		completionCheckCommand(),
		authorizeCommand(),
		grantStatusCommand(),
		grantsCommand(),
		revokeCommand(),
		permissionCheckCommand(),
		allowCommand(),
	}
	for _, kind := range workflow.Kinds() {
		commands = append(commands, handoffCommand(kind))
	}
	return command{
		name:        "workflow",
		summary:     "Start, follow and finish governed work",
		usesRecords: true,
		sub:         commands,
	}
}

func judgeFlags(opts *judge.Options) []cli.Flag {
	return []cli.Flag{idFlag(&opts.ID), strictFlag(&opts.Strict)}
}

func statusCommand() command {
	var opts judge.Options
	return command{
		name:    "status",
		alias:   "status",
		summary: "Show the workflow and its gates",
		example: "zl workflow status",
		flags:   judgeFlags(&opts),
		run:     inProjectWith(&opts, runStatus),
	}
}

func runStatus(ctx context.Context, in *invocation, p *project.Project, opts judge.Options) error {
	j, err := judge.Judge(ctx, p, opts)
	if err != nil {
		return err
	}
	in.data = j.Report()
	in.say("workflow %s", j.Workflow.ID)
	in.sayInFull("status %s", j.Workflow.Status)
	in.showVerdict(j)
	return in.conclude(j)
}

func gateCheckCommand() command {
	var opts judge.Options
	return command{
		name:    "gate-check",
		alias:   "gate-check",
		summary: "Print each gate's state",
		example: "zl gate-check",
		flags:   judgeFlags(&opts),
		run:     inProjectWith(&opts, runGateCheck),
	}
}

func runGateCheck(ctx context.Context, in *invocation, p *project.Project, opts judge.Options) error {
	in.preferEveryGate()
	j, err := judge.Judge(ctx, p, opts)
	if err != nil {
		in.showMissingWorkflow(err)
		return err
	}
	in.data = j.Report()
	in.showVerdict(j)
	return in.conclude(j)
}

func workflowAuditCommand() command {
	var opts judge.Options
	return command{
		name:    "audit",
		summary: "Show the gates with the next step for each, and write them to a report",
		example: "zl workflow audit",
		flags:   judgeFlags(&opts),
		run:     inProjectWith(&opts, runWorkflowAudit),
	}
}

func runWorkflowAudit(ctx context.Context, in *invocation, p *project.Project, opts judge.Options) error {
	in.preferEveryGate()
	audited, err := overview.Audit(ctx, p, opts)
	if err != nil {
		return err
	}
	in.data = audited.Report()
	in.say("workflow %s", audited.Workflow.ID)
	in.showVerdict(audited.Judgement)
	for _, gate := range audited.Verdict {
		if gate.Next != "" {
			in.say("next %s: %s", gate.ID, gate.Next)
		}
	}
	in.wrote(p, audited.ReportFile)
	return in.conclude(audited.Judgement)
}

func workflowListCommand() command {
	return command{
		name:    "list",
		summary: "List the workflows, oldest first",
		example: "zl workflow list",
		run:     inProject(runWorkflowList),
	}
}

func runWorkflowList(_ context.Context, in *invocation, p *project.Project) error {
	listed, err := overview.Workflows(p)
	if listed.Workflows == nil {
		return err
	}
	in.data = listed
	for _, row := range listed.Workflows {
		marker := ""
		if row.Active {
			marker = "(active)"
		} else if row.Parked {
			marker = "(parked)"
		}
		in.say("%s %s %s %s", row.ID, row.Status, marker, text.Clip(row.Request, 80))
	}
	if len(listed.Workflows) == 0 {
		in.say("no workflows")
	}
	return err
}

func logCommand() command {
	var opts idOptions
	return command{
		name:    "log",
		summary: "Show the workflow's events",
		args:    "[ID]",
		example: "zl workflow log",
		flags:   []cli.Flag{idFlag(&opts.id)},
		run:     inProjectWith(&opts, runLog),
	}
}

type logData struct {
	Workflow judge.Summary    `json:"workflow"`
	Events   []workflow.Entry `json:"events"`
}

func runLog(_ context.Context, in *invocation, p *project.Project, opts idOptions) error {
	w, err := checkout.Select(p, cmp.Or(opts.id, in.words()))
	if err != nil {
		return err
	}
	in.data = logData{Workflow: judge.Summarise(&w.State), Events: w.History}
	in.say("workflow %s", w.ID)
	for _, entry := range w.History {
		in.say("%d %s %s %s", entry.Seq, entry.At.Format(time.RFC3339), entry.Type, workflow.Describe(entry.Event))
	}
	if broken := w.Break(); broken != nil {
		in.say("FAIL integrity %s:%d: %s", broken.Path, broken.Line, broken.Problem)
	}
	return nil
}
