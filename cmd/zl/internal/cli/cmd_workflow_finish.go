package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

type acceptOptions struct {
	id           string
	changedTests bool
	consent      consentOptions
}

func acceptCommand() command {
	var opts acceptOptions
	flags := []cli.Flag{
		boolFlag(&opts.changedTests, "changed-tests", "the user also agrees to each test that now expects something else"),
		idFlag(&opts.id),
	}
	return command{
		name:    "accept",
		alias:   "accept",
		summary: "Record that the user accepts the result",
		about: "Acceptance holds for the change as it is now. It also clears the changed expectations that zl has\n" +
			"listed for the user, as it does at a terminal, and stands in for no other gate.",
		args:    "[WORDS]",
		example: `zl workflow accept --source user-message --request "looks good"`,
		flags:   append(flags, opts.consent.signableFlags()...),
		run:     inProjectWith(&opts, runAccept),
	}
}

func runAccept(ctx context.Context, in *invocation, p *project.Project, opts acceptOptions) error {
	claim, err := opts.consent.claim(ctx, in, in.words())
	if err != nil {
		return err
	}
	acceptance := lifecycle.Acceptance{Claim: claim, ChangedTests: opts.changedTests}
	if in.atTerminal() && !opts.changedTests && !opts.consent.sign.signsElsewhere() {
		acceptance, err = askAboutChangedTests(ctx, in, p, opts.id, acceptance)
		if err != nil {
			return err
		}
	}
	j, err := lifecycle.Accept(ctx, p, judge.Options{ID: opts.id}, acceptance)
	if err != nil {
		return err
	}
	in.showAct("accepted", j)
	return nil
}

// askAboutChangedTests lists the changed expectations, if there are any, and adds them to the acceptance once the user agrees.
func askAboutChangedTests(
	ctx context.Context, in *invocation, p *project.Project, id string, acceptance lifecycle.Acceptance,
) (lifecycle.Acceptance, error) {
	j, err := judge.Judge(ctx, p, judge.Options{ID: id})
	if err != nil || j.Workflow.Ended() || len(j.Verdict.ChangedExpectations()) == 0 {
		return acceptance, err
	}
	showChangedTests(in, j)
	agreed, err := in.confirm(ctx, "Accept the result, with these changed tests?")
	if err != nil {
		return acceptance, err
	}
	if !agreed {
		return acceptance, fault.Failed(declined, "nothing was accepted").Then("zl workflow status")
	}
	acceptance.Shown = j
	acceptance.ChangedTests = true
	return acceptance, nil
}

// showChangedTests lists every changed expectation, however many, since the user's yes covers them all.
func showChangedTests(in *invocation, j *judge.Judgement) {
	findings := j.Verdict.ChangedExpectations()
	if len(findings) > 0 {
		in.say("changed tests:")
	}
	in.showEach(findings)
}

type waiveOptions struct {
	reason  string
	judge   judge.Options
	consent consentOptions
}

func waiveCommand() command {
	var opts waiveOptions
	flags := []cli.Flag{
		stringFlag(&opts.reason, "reason", "`WHY` the findings may stand"),
		strictFlag(&opts.judge.Strict),
		idFlag(&opts.judge.ID),
	}
	return command{
		name:    "waive",
		alias:   "waive",
		summary: "Record that the user lets a gate's findings stand",
		about: "GATE is one of " + strings.Join(gates.Waivable(), ", ") + ". The waiver covers\n" +
			"the findings there are now, on the change as it is now. At a terminal, zl asks about each.",
		args:    "GATE [REASON]",
		example: `zl workflow waive tests --reason "the limit changed on purpose" --source user-message --request "yes, waive it"`,
		flags:   append(flags, opts.consent.signableFlags()...),
		run:     inProjectWith(&opts, runWaive),
	}
}

func runWaive(ctx context.Context, in *invocation, p *project.Project, opts waiveOptions) error {
	gate, err := require("gate", in.arg(0), gates.Waivable()...)
	if err != nil {
		return err
	}
	claim, err := opts.consent.claim(ctx, in, "")
	if err != nil {
		return err
	}
	reason := strings.TrimSpace(cmp.Or(opts.reason, strings.Join(in.args[1:], " ")))
	waiver := lifecycle.Waiver{Gate: gate, Reason: reason, Claim: claim}
	if claim.Observed && !opts.consent.sign.signsElsewhere() {
		waiver.Shown, err = judge.Judge(ctx, p, opts.judge)
		if err != nil {
			return err
		}
		waiver, err = askAboutFindings(ctx, in, waiver)
		if err != nil {
			return err
		}
	} else if reason == "" {
		return fault.Usage("a waiver needs --reason")
	}
	j, err := lifecycle.Waive(ctx, p, opts.judge, waiver)
	if err != nil {
		return err
	}
	in.showAct("waived "+gate, j)
	return nil
}

// declined is the code of the refusal when the user waives nothing.
const declined = "declined"

// askAboutFindings narrows a waiver to the open findings that the user picks, and asks for a reason if it has none.
func askAboutFindings(ctx context.Context, in *invocation, waiver lifecycle.Waiver) (lifecycle.Waiver, error) {
	open := waiver.Shown.Verdict.Gate(waiver.Gate).Open()
	for _, finding := range open {
		in.showFinding(finding)
		in.showDiff(finding.Diff)
		agreed, err := in.confirm(ctx, "Waive this finding?")
		if err != nil {
			return waiver, err
		}
		if agreed {
			waiver.Keys = append(waiver.Keys, finding.Key)
		}
	}
	if len(waiver.Keys) > 0 && waiver.Reason == "" {
		reason, err := in.ask(ctx, "Why?")
		if err != nil {
			return waiver, err
		}
		waiver.Reason = reason
	}
	isWhole := len(waiver.Keys) > 0 && waiver.Reason != ""
	if len(open) > 0 && !isWhole {
		return waiver, fault.Failed(declined, "nothing was waived; a waiver needs a finding and a reason").Then("zl workflow status")
	}
	return waiver, nil
}

type completeOptions struct {
	judge judge.Options
	sign  signOptions
}

func completeCommand() command {
	var opts completeOptions
	return command{
		name:    "complete",
		summary: "Finish the workflow, if its gates allow",
		about:   "At a terminal, it shows the change and asks for acceptance.",
		example: "zl workflow complete",
		flags:   append(judgeFlags(&opts.judge), boolFlag(&opts.sign.sign, "sign", "sign what the user agrees to at the terminal")),
		run:     inProjectWith(&opts, runComplete),
	}
}

func runComplete(ctx context.Context, in *invocation, p *project.Project, opts completeOptions) error {
	if in.atTerminal() {
		if err := reviewWithUser(ctx, in, p, opts); err != nil && !fault.Is(err, declined) {
			return err
		}
	}
	completion, err := lifecycle.Complete(ctx, p, opts.judge)
	if err != nil {
		return err
	}
	j := completion.Judgement
	in.data = completion.Report()
	in.showVerdict(j)
	isDone := j.Workflow.Status == workflow.Complete && (j.Verdict.Eligible() || completion.JustCompleted)
	if !isDone {
		in.sayInFull("workflow completion blocked; state unchanged")
		return in.conclude(j)
	}
	in.say("workflow complete %s", j.Workflow.ID)
	for _, offer := range completion.Offers {
		in.print("worth remembering? " + offer)
	}
	in.showNext(j)
	return nil
}

// reviewWithUser asks the user for what only they can give, if nothing else is left: waivers, and then acceptance.
func reviewWithUser(ctx context.Context, in *invocation, p *project.Project, opts completeOptions) error {
	j, err := judge.Judge(ctx, p, opts.judge)
	if err != nil {
		return err
	}
	blocking := slices.DeleteFunc(j.Verdict.Blocking(), gates.Gate.AwaitsAcceptance)
	if j.Workflow.Ended() || slices.ContainsFunc(blocking, needsMoreThanAWaiver) {
		return nil
	}
	claim := consent.Claim{Observed: true, Sign: opts.sign.signer(ctx, in)}
	for _, gate := range blocking {
		in.print(in.stateWord(gate.State) + " " + gate.ID)
		waiver, err := askAboutFindings(ctx, in, lifecycle.Waiver{Gate: gate.ID, Claim: claim, Shown: j})
		if err != nil {
			return err
		}
		j, err = lifecycle.Waive(ctx, p, opts.judge, waiver)
		if err != nil {
			return err
		}
	}
	needsMore := func(gate gates.Gate) bool { return !gate.AwaitsAcceptance() }
	if j.Verdict.Eligible() || slices.ContainsFunc(j.Verdict.Blocking(), needsMore) {
		return nil
	}
	showResult(in, j, overview.Result(ctx, p, j))
	showChangedTests(in, j)
	accepted, err := in.confirm(ctx, "Accept this result?")
	if err != nil || !accepted {
		return err
	}
	_, err = lifecycle.Accept(ctx, p, opts.judge, lifecycle.Acceptance{Claim: claim, Shown: j, ChangedTests: true})
	return err
}

// needsMoreThanAWaiver is false only for findings on tests and runs, which the user can weigh while reading the change.
func needsMoreThanAWaiver(gate gates.Gate) bool {
	isAboutTests := gate.ID == "tests" || gate.ID == "verification"
	return !isAboutTests || !gate.OffersWaiver()
}

// showResult prints what the user is asked to accept: the change, what was written, and the risks.
func showResult(in *invocation, j *judge.Judgement, pieces []overview.Piece) {
	const linesPerPiece = 60
	in.say("%s: %s", j.Workflow.ID, j.Workflow.Request)
	for _, piece := range pieces {
		in.say("%s %s", piece.Label, piece.Path)
		if piece.Text != "" {
			in.quote(piece.Text, linesPerPiece)
		}
	}
	verdict := in.briefOf(j)
	in.print(verdict.Headline)
	for _, line := range verdict.Lines {
		if line.Label != brief.Changed { // showChangedTests lists those, and cuts none
			in.print(line.String())
		}
	}
}
