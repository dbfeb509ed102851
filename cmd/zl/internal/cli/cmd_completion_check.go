package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/export/ci"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
)

// toStdout stands for stdout where a flag names a file.
const toStdout = "-"

type completionCheckOptions struct {
	base          string
	rerun         optional[bool]
	checks        list
	requireSigned bool
	sarif         string
	junit         string
	markdown      string
	comment       string
	reviews       string
	id            string
	strict        bool
	verbose       bool
}

func completionCheckCommand() command {
	var opts completionCheckOptions
	return command{
		name:    "completion-check",
		alias:   "completion-check",
		summary: "Say whether the work is done",
		about: "It judges the active workflow, or else the latest; with --base, the whole range under the policy stored there.\n" +
			"It changes no tracked file. In CI, --rerun is the default, and --base comes from the job's event.",
		example: "zl completion-check --base origin/main --rerun",
		flags: []cli.Flag{
			stringFlag(&opts.base, "base", "judge everything since the merge base with `REF`"),
			optionalBoolFlag(&opts.rerun, "rerun", "trust no recorded run: run the checks and replays here"),
			listFlag(&opts.checks, "check", "judge only the check `NAME`, leaving the others to other jobs"),
			boolFlag(&opts.requireSigned, "require-signed", "count only signed acceptances, waivers and grants"),
			stringFlag(&opts.sarif, "sarif", "write the findings to `FILE` as SARIF"),
			stringFlag(&opts.junit, "junit", "write the gates to `FILE` as JUnit XML"),
			stringFlag(&opts.markdown, "markdown", "write a summary to `FILE`, or without one to stdout"),
			stringFlag(&opts.comment, "comment", "write the brief verdict to `FILE`, as a comment for the pull request"),
			reviewsFlag(&opts.reviews),
			idFlag(&opts.id),
			strictFlag(&opts.strict),
			verboseFlag(&opts.verbose),
		},
		run: inProjectWith(&opts, runCompletionCheck),
	}
}

func reviewsFlag(into *string) cli.Flag {
	return stringFlag(into, "reviews", "take approvals from `FILE`: a pull request and its reviews, as GitHub's API gives them")
}

// reviewOptions fills in what CI's environment implies.
func (o completionCheckOptions) reviewOptions(ctx context.Context, p *project.Project) (options check.ReviewOptions, err error) {
	inCI := ci.Running(insideAgent())
	options = check.ReviewOptions{
		Options:  judge.Options{ID: o.id, Strict: o.strict, RequireSigned: o.requireSigned, OnlyChecks: o.checks.items()},
		Base:     o.base,
		RunAgain: o.rerun.value || inCI && !o.rerun.given,
	}
	options.Approvals, err = ci.Approvals(o.reviews)
	if err != nil || o.base != "" || o.id != "" {
		return options, err
	}
	options.Base, err = ci.Base(ctx, p)
	if err == nil && options.Base == "" && inCI {
		err = ci.RefuseWithoutBase(ctx, p)
	}
	return options, err
}

func runCompletionCheck(ctx context.Context, in *invocation, p *project.Project, opts completionCheckOptions) error {
	if opts.base != "" && opts.id != "" {
		return fault.Usage("give --base or --id, not both")
	}
	options, err := opts.reviewOptions(ctx, p)
	if err != nil {
		return err
	}
	in.verbose = opts.verbose
	onlyMarkdown := opts.markdown == toStdout && !in.json
	annotates := ci.OnActions() && !in.json && !onlyMarkdown

	restore := shieldOutput(in, onlyMarkdown, annotates)
	reviewed, err := check.Review(ctx, p, options)
	if err != nil {
		in.showMissingWorkflow(err)
		restore()
		return err
	}
	result := ci.NewResult(p, reviewed, version())
	in.showRuns(&reviewed.Result)
	in.data = reviewed.Report()
	in.showVerdict(reviewed.Judgement)
	in.sayInFull("completion %s", result.Completion())
	var blocked error
	if ci.Running(insideAgent()) {
		blocked = concludeForPerson(in, result)
	} else {
		blocked = in.conclude(reviewed.Judgement)
	}
	restore()

	if annotates {
		for _, line := range result.Annotations() {
			in.print(line)
		}
	}
	if err := writeExports(in, result, opts); err != nil {
		return err
	}
	return blocked
}

// concludeForPerson is conclude for a job's log, which no agent reads.
func concludeForPerson(in *invocation, result ci.Result) error {
	gate, blocked := result.Verdict.Next()
	if !blocked {
		return nil
	}
	return in.failed(fault.Failed("blocked", "%s: %s", gate.ID, gate.Detail).Then("%s", result.Advice(gate)))
}

// shieldOutput keeps the verdict's lines from another reader of stdout, until restore is called.
// Whoever reads only the Markdown does not get them, and a CI runner obeys no command in them.
func shieldOutput(in *invocation, onlyMarkdown, forRunner bool) (restore func()) {
	switch {
	case onlyMarkdown:
		wasQuiet := in.quiet
		in.quiet = true
		return func() { in.quiet = wasQuiet }
	case forRunner:
		stop, resume := ci.SuspendCommands()
		in.print(stop)
		return func() { in.print(resume) }
	}
	return func() {}
}

func writeExports(in *invocation, result ci.Result, opts completionCheckOptions) error {
	sarif := func() ([]byte, error) { return result.SARIF(opts.checks.items()) }
	markdown := func() ([]byte, error) { return []byte(result.Markdown()), nil }
	comment := func() ([]byte, error) { return []byte(result.Comment()), nil }
	if err := writeExport(in, opts.junit, result.JUnit); err != nil {
		return err
	}
	if err := writeExport(in, opts.sarif, sarif); err != nil {
		return err
	}
	if err := writeExport(in, opts.markdown, markdown); err != nil {
		return err
	}
	if err := writeExport(in, opts.comment, comment); err != nil {
		return err
	}
	return result.AppendStepSummary()
}

// writeExport renders an export if its flag names a file.
func writeExport(in *invocation, file string, render func() ([]byte, error)) error {
	if file == "" {
		return nil
	}
	data, err := render()
	if err != nil {
		return err
	}
	if file == toStdout {
		in.printText(string(data))
		return nil
	}
	return ci.Save(file, data)
}
