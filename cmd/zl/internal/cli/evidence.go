package cli

import (
	"cmp"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/workflow"
)

func evidenceCommands() command {
	return command{name: "evidence", summary: "Add to and read a workflow's evidence", sub: []command{
		{name: "record", summary: "Add an entry to the evidence, and write it back", args: "[SUMMARY]",
			about: "If --command is a declared check, or an && list that holds one, zl runs that check afresh, and a --result\n" +
				"that contradicts the run is an error. Anything else is not run: it is stored as a claim, which proves nothing.",
			example: `zl evidence record "the refund rule holds" --command "npm test" --result passed --issue CR-017`,
			flags: []cli.Flag{str("summary", "the entry's `TEXT`", "title"), str("command", "the `COMMAND` that verifies the work"),
				str("result", "the `RESULT` that it is said to have", "status"), str("type", "the `TYPE` of evidence (default verification)"),
				list("source", "cite `PATH:LINE`, a document that the work rests on", "sources"),
				list("retract", "take back the citation `PATH:LINE`"), list("writeback", "write the result to `FILE`", "writebacks"),
				list("issue", "write it to the issue `NAME`"), list("debug", "write it to the debug record `NAME`"), list("phase", "write it to the phase `NAME`"),
				str("request", "the `REQUEST`, as the summary if there is no other"), str("risk", "the `RISK` that remains"),
				str("rollback", "`HOW` to undo the change"), str("followup", "`WHAT` is left to do"), verboseFlag(), idFlag()},
			run: with(recordEvidence)},
		{name: "run", summary: "Run and record an extra command", args: "-- COMMAND...", about: "It replaces no declared check.",
			example: "zl evidence run -- go vet ./...",
			flags:   []cli.Flag{&cli.DurationFlag{Name: "timeout", Value: 10 * time.Minute, Usage: "stop it after `DURATION` (default 10m)"}, verboseFlag(), idFlag()},
			run:     with(runExtra)},
		{name: "status", summary: "List the newest evidence", example: "zl evidence status", run: with(evidenceStatus)},
	}}
}

func recordEvidence(in *invocation, p *govern.Project) error {
	flag := in.flags.String
	record := workflow.Recorded{Summary: cmp.Or(flag("summary"), in.words(), flag("request"), flag("command"), "evidence"), Type: cmp.Or(flag("type"), "verification"),
		Command: flag("command"), Result: flag("result"), Sources: in.sources(p, in.items("source")), Retracts: in.items("retract"), Risk: flag("risk"), Rollback: flag("rollback"), Followup: flag("followup")}
	for _, kind := range [][2]string{{"writeback", ""}, {"issue", "issues"}, {"debug", "debug"}, {"phase", "phases"}} {
		targets, err := in.targets(p, kind[0], kind[1])
		if err != nil {
			return err
		}
		record.Writebacks = append(record.Writebacks, targets...)
	}
	checked, err := p.Record(in.ctx, in.id(), record)
	if in.showRuns(checked); err != nil {
		return err
	}
	if checked.Workflow.Break() != nil {
		return in.conclude(checked.Judgement)
	}
	in.wrote(p, checked.Workflow.EvidenceFile())
	for _, target := range checked.Workflow.Targets() {
		in.say("writeback %s", p.Store.Path(target))
	}
	if len(checked.Runs) == 0 && record.Command+record.Result != "" {
		in.say("stored as a claim: zl ran nothing, because this is no declared check, and a claim passes no verification")
	}
	if record.Result == "" && slices.ContainsFunc(checked.Runs, func(run govern.Outcome) bool { return !run.OK() }) {
		return in.failed(fault.Failed("check_failed", "a check failed").Then("make it pass, then: zl check"))
	}
	in.showNext(checked.Judgement)
	return nil
}

func runExtra(in *invocation, p *govern.Project) error {
	args := in.flags.Args().Slice()
	if len(args) == 0 || in.flags.Duration("timeout") <= 0 {
		return fault.Usage("give the command after --, and a --timeout above zero if any")
	}
	command := shell.Join(args)
	if len(args) == 1 {
		command = args[0] // a whole command line in one word
	}
	checked, err := p.RunExtra(in.ctx, in.id(), command, in.flags.Duration("timeout"))
	if in.showRuns(checked); err == nil && !checked.Runs[0].OK() {
		return in.failed(fault.Failed("command_failed", "the command %s", checked.Runs[0].Summary()).Then("read its output above"))
	}
	return err
}

func evidenceStatus(in *invocation, p *govern.Project) error {
	all, err := workflow.Find(p.Store, "")
	if err != nil {
		return err
	}
	type row struct {
		Workflow string `json:"workflow"`
		File     string `json:"file"`
		Summary  string `json:"summary"`
		Observed bool   `json:"observed"`
	}
	rows := []row{}
	for _, w := range slices.Backward(all) {
		for _, record := range slices.Backward(w.Records) {
			rows = append(rows, row{w.ID, w.EvidenceFile(), record.Summary, len(record.Runs) > 0 || record.Command+record.Result == "" && len(w.Runs) > 0})
		}
	}
	in.data = struct {
		Records []row `json:"records"`
	}{rows}
	in.say("Evidence status")
	in.say("records %d", len(rows))
	for _, r := range rows[:min(len(rows), 8)] {
		in.say("- %s %s", r.File, r.Summary)
	}
	return nil
}
