package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

func evidenceCommands() command {
	return command{
		name:        "evidence",
		summary:     "Add to and read a workflow's evidence",
		usesRecords: true,
		sub:         []command{evidenceRecordCommand(), evidenceRunCommand(), evidenceStatusCommand()},
	}
}

type evidenceRecordOptions struct {
	summary    string
	command    string
	result     string
	kind       string
	sources    list
	retracts   list
	writebacks list
	issues     list
	debugs     list
	phases     list
	request    string
	risk       string
	rollback   string
	followup   string
	verbose    bool
	id         string
}

func evidenceRecordCommand() command {
	var opts evidenceRecordOptions
	return command{
		name:    "record",
		summary: "Add an entry to the evidence, and write it back",
		about: "If --command is a declared check, or an && list that holds one, zl runs that check afresh, and a --result\n" +
			"that contradicts the run is an error. Anything else is not run: it is stored as a claim, which proves nothing.",
		args:    "[SUMMARY]",
		example: `zl evidence record "the refund rule holds" --command "npm test" --result passed --issue CR-017`,
		flags: []cli.Flag{
			stringFlag(&opts.summary, "summary", "the entry's `TEXT`", "title"),
			stringFlag(&opts.command, "command", "the `COMMAND` that verifies the work"),
			stringFlag(&opts.result, "result", "the `RESULT` that it is said to have", "status"),
			stringFlag(&opts.kind, "type", "the `TYPE` of evidence (default verification)"),
			listFlag(&opts.sources, "source", "cite `PATH:LINE`, a document that the work rests on", "sources"),
			listFlag(&opts.retracts, "retract", "take back the citation `PATH:LINE`"),
			listFlag(&opts.writebacks, "writeback", "write the result to `FILE`", "writebacks"),
			listFlag(&opts.issues, "issue", "write it to the issue `NAME`"),
			listFlag(&opts.debugs, "debug", "write it to the debug record `NAME`"),
			listFlag(&opts.phases, "phase", "write it to the phase `NAME`"),
			stringFlag(&opts.request, "request", "the `REQUEST`, as the summary if there is no other"),
			stringFlag(&opts.risk, "risk", "the `RISK` that remains"),
			stringFlag(&opts.rollback, "rollback", "`HOW` to undo the change"),
			stringFlag(&opts.followup, "followup", "`WHAT` is left to do"),
			verboseFlag(&opts.verbose),
			idFlag(&opts.id),
		},
		run: inProjectWith(&opts, runEvidenceRecord),
	}
}

func runEvidenceRecord(ctx context.Context, in *invocation, p *project.Project, opts evidenceRecordOptions) error {
	writebacks, err := opts.targets(p)
	if err != nil {
		return err
	}
	in.verbose = opts.verbose
	checked, err := lifecycle.RecordEvidence(ctx, p, judge.Options{ID: opts.id}, workflow.Recorded{
		Summary:    cmp.Or(opts.summary, in.words(), opts.request, opts.command, "evidence"),
		Type:       cmp.Or(opts.kind, "verification"),
		Command:    opts.command,
		Result:     opts.result,
		Sources:    p.ResolveCitations(opts.sources.items()),
		Retracts:   opts.retracts.items(),
		Writebacks: writebacks,
		Risk:       opts.risk,
		Rollback:   opts.rollback,
		Followup:   opts.followup,
	})
	in.showRuns(checked)
	if err != nil {
		return err
	}
	if checked.Workflow.Break() != nil {
		return in.conclude(checked.Judgement)
	}
	in.wrote(p, checked.Workflow.EvidenceFile())
	for _, target := range checked.Workflow.Targets() {
		in.say("writeback %s", p.Path(target))
	}
	claimsSomething := opts.command != "" || opts.result != ""
	if claimsSomething && len(checked.Runs) == 0 {
		in.say("stored as a claim: zl ran nothing, because this is no declared check, and a claim passes no verification")
	}
	anyFailed := slices.ContainsFunc(checked.Runs, func(run check.Outcome) bool { return !run.OK() })
	if anyFailed && opts.result == "" {
		return in.failed(fault.Failed("check_failed", "a check failed").Then("make it pass, then: zl check"))
	}
	in.showNext(checked.Judgement)
	return nil
}

// targets lists the files that the result is written back to.
func (o evidenceRecordOptions) targets(p *project.Project) ([]string, error) {
	files, err := p.ResolveAll(o.writebacks.items())
	if err != nil {
		return nil, err
	}
	issues, err := writebackTargets(p, "issues", o.issues)
	if err != nil {
		return nil, err
	}
	debugs, err := writebackTargets(p, "debug", o.debugs)
	if err != nil {
		return nil, err
	}
	phases, err := writebackTargets(p, "phases", o.phases)
	if err != nil {
		return nil, err
	}
	return slices.Concat(files, issues, debugs, phases), nil
}

type evidenceRunOptions struct {
	timeout time.Duration
	verbose bool
	id      string
}

func evidenceRunCommand() command {
	var opts evidenceRunOptions
	return command{
		name:    "run",
		summary: "Run and record an extra command",
		about:   "It replaces no declared check.",
		args:    "-- COMMAND...",
		example: "zl evidence run -- go vet ./...",
		flags: []cli.Flag{
			&cli.DurationFlag{
				Destination: &opts.timeout,
				Name:        "timeout",
				Usage:       "stop it after `DURATION` (default 10m)",
				Value:       10 * time.Minute,
			},
			verboseFlag(&opts.verbose),
			idFlag(&opts.id),
		},
		run: inProjectWith(&opts, runEvidenceRun),
	}
}

func runEvidenceRun(ctx context.Context, in *invocation, p *project.Project, opts evidenceRunOptions) error {
	if len(in.args) == 0 || opts.timeout <= 0 {
		return fault.Usage("give the command after --, and a --timeout above zero if any")
	}
	commandLine := shell.Join(in.args)
	if len(in.args) == 1 {
		commandLine = in.arg(0) // a whole command line in one word
	}
	in.verbose = opts.verbose
	checked, err := check.RunExtra(ctx, p, judge.Options{ID: opts.id}, commandLine, opts.timeout)
	in.showRuns(checked)
	if err != nil {
		return err
	}
	if run := checked.Runs[0]; !run.OK() {
		return in.failed(fault.Failed("command_failed", "the command %s", run.Summary()).Then("read its output above"))
	}
	return nil
}

func evidenceStatusCommand() command {
	return command{
		name:    "status",
		summary: "List the newest evidence",
		example: "zl evidence status",
		run:     inProject(runEvidenceStatus),
	}
}

func runEvidenceStatus(_ context.Context, in *invocation, p *project.Project) error {
	listed, err := overview.Evidence(p)
	if err != nil {
		return err
	}
	in.data = listed
	in.say("Evidence status")
	in.say("records %d", len(listed.Records))
	for _, row := range firstN(listed.Records, 8) {
		in.say("- %s %s", row.File, row.Summary)
	}
	return nil
}
