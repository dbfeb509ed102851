package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/agent/drive"
	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/project"
)

type driveOptions struct {
	intent  string
	allow   list
	plan    string
	grant   string
	consent consentOptions

	agent         string
	command       string
	fallbacks     list
	agentArgs     list
	allowCommands list

	maxRounds, maxTime, roundTime, maxTokens, maxCost string
	jobs, attempts                                    string

	resume bool
	id     string
	events bool
}

func driveCommand() command {
	var opts driveOptions
	flags := []cli.Flag{
		stringFlag(&opts.agent, "agent", "the `CLIENT` to start: "+strings.Join(runtimes.Drivable(), ", ")),
		stringFlag(&opts.command, "command", "start this shell `COMMAND` instead, with the prompt on its standard input"),
		listFlag(&opts.fallbacks, "fallback", "the `CLIENT` or command that takes over after three crashes in a row"),
		listFlag(&opts.agentArgs, "agent-arg", "pass `ARG` on to the client, such as a model or a wider permission"),
		listFlag(&opts.allowCommands, "allow-command", "also let the client run commands that begin with `WORDS`"),
		stringFlag(&opts.intent, "intent", "`INTENT`: fix, which asks for a test that notices the bug, or diagnose-only"),
		allowFlag(&opts.allow),
		stringFlag(&opts.plan, "plan", "follow the tasks in `FILE` (default: the active workflow's plan)"),
		stringFlag(&opts.grant, "authorization", "work through the milestones of the grant `ID`"),
		stringFlag(&opts.maxRounds, "max-rounds", fmt.Sprintf("give each piece or task at most `N` rounds (default %d)", drive.DefaultRounds)),
		stringFlag(&opts.maxTime, "max-time", "stop after this `DURATION` in all (default 8h)"),
		stringFlag(&opts.maxTokens, "max-tokens", "start no round once the clients have reported `N` tokens"),
		stringFlag(&opts.maxCost, "max-cost", "start no round once the clients have reported this many `DOLLARS`"),
		stringFlag(&opts.roundTime, "round-time", "take a client for hung after this `DURATION` (default 1h)"),
		stringFlag(&opts.jobs, "jobs", "run up to `N` tasks or attempts at once (default 1)"),
		stringFlag(&opts.attempts, "attempts", "do the work `N` times, and keep the best-proven result (default 1)"),
		boolFlag(&opts.resume, "resume", "go on with a drive; the arguments are then your answer to its question"),
		stringFlag(&opts.id, "id", "the drive's `ID`, if not the latest"),
		boolFlag(&opts.events, "events", "print each event as a line of JSON, in place of the report"),
	}
	return command{
		name:    "drive",
		summary: "Run your agent in a worktree, round after round, until the work is proven",
		about: "It starts from the last commit, leaves your checkout alone, and commits the result on a branch.\n" +
			"It exits 0 when the work is ready for your acceptance, and 1 when it is blocked, stuck or spent.",
		args:        "[REQUEST]",
		example:     `zl drive "refunds over the limit are approved" --intent fix --agent claude-code`,
		flags:       onlyHere(append(flags, opts.consent.flags()...)),
		usesRecords: true,
		run:         with(&opts, runDrive),
		sub:         []command{driveReportCommand(), driveReviewCommand()},
	}
}

func runDrive(ctx context.Context, in *invocation, opts driveOptions) error {
	terms, err := opts.terms()
	if err != nil {
		return err
	}
	host := in.host()
	if !isTerminal(in.stderr) || opts.events { // the events say enough
		host.Watch = nil
	}
	p, err := project.Open(ctx, in.dir(), host)
	if err != nil {
		return err
	}
	defer p.Close()

	report, err := opts.carryOut(ctx, in, p, drive.Options{Terms: terms, Observe: in.driveObserver(opts.events)})
	if report == nil {
		return err
	}
	in.data = report
	in.quiet = in.quiet || opts.events
	showDrive(in, *report)
	switch {
	case errors.Is(err, context.Canceled):
		return fault.Failed("interrupted", "interrupted").Then("%s", report.Next()).Retry()
	case err != nil:
		return err
	case report.Status != logbook.Ready:
		return in.failed(fault.Failed(string(report.Status), "the drive is %s", report.Status).Then("%s", report.Next()))
	}
	showDriveNext(in, *report)
	return nil
}

func (o driveOptions) carryOut(ctx context.Context, in *invocation, p *project.Project, options drive.Options) (*logbook.Report, error) {
	describesWork := o.intent != "" || o.plan != "" || len(o.allow) > 0
	switch {
	case o.resume && (describesWork || o.grant != ""):
		return nil, fault.Usage("--resume goes on with the work that the drive was given, so it takes only an answer, a client and limits")
	case o.resume:
		return drive.Resume(ctx, p, o.id, in.words(), options)
	case o.id != "":
		return nil, fault.Usage("--id names the drive to --resume")
	case o.grant != "" && (o.plan != "" || len(o.allow) > 0):
		return nil, fault.Usage("under --authorization the contracts say what is to be done, and where")
	}
	intent, err := chooseIntent(o.intent)
	if err != nil {
		return nil, err
	}
	plan, err := p.Resolve(o.plan)
	if err != nil {
		return nil, err
	}
	claim, err := o.consent.claim(ctx, in, in.words())
	if err != nil {
		return nil, err
	}
	claim.Summarised = !o.consent.request.given
	request := drive.Request{Text: in.words(), Intent: intent, Allow: o.allow.items(), PlanFile: plan, Grant: o.grant, Claim: claim}
	request.ByAgent = insideAgent()
	return drive.Start(ctx, p, request, options)
}

// terms holds only what the flags name.
func (o driveOptions) terms() (logbook.Terms, error) {
	clients, err := o.clients()
	if err != nil {
		return logbook.Terms{}, err
	}
	terms := logbook.Terms{Clients: clients, AllowCommands: o.allowCommands}
	parseInt64 := func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) }
	parseDollars := func(s string) (float64, error) { return strconv.ParseFloat(strings.TrimPrefix(s, "$"), 64) }
	for _, err := range []error{
		parseLimit(&terms.MaxRounds, "--max-rounds", o.maxRounds, strconv.Atoi, "8"),
		parseLimit(&terms.Jobs, "--jobs", o.jobs, strconv.Atoi, "4"),
		parseLimit(&terms.Attempts, "--attempts", o.attempts, strconv.Atoi, "3"),
		parseLimit(&terms.MaxTime, "--max-time", o.maxTime, time.ParseDuration, "90m"),
		parseLimit(&terms.RoundTime, "--round-time", o.roundTime, time.ParseDuration, "20m"),
		parseLimit(&terms.MaxTokens, "--max-tokens", o.maxTokens, parseInt64, "2000000"),
		parseLimit(&terms.MaxCost, "--max-cost", o.maxCost, parseDollars, "5"),
	} {
		if err != nil {
			return terms, err
		}
	}
	return terms, nil
}

// parseLimit refuses zero, since there is no way to turn a limit off.
func parseLimit[T int | int64 | float64 | time.Duration](into *T, flag, given string, parse func(string) (T, error), example string) error {
	if given == "" {
		return nil
	}
	value, err := parse(given)
	isFinite := !math.IsNaN(float64(value)) && !math.IsInf(float64(value), 0)
	if err != nil || !isFinite || value <= 0 {
		return fault.Usage("%s must be above zero, such as %s; a drive always has its limits", flag, example)
	}
	*into = value
	return nil
}

func (o driveOptions) clients() ([]logbook.Client, error) {
	var clients []logbook.Client
	switch {
	case o.agent != "" && o.command != "":
		return nil, fault.Usage("give --agent or --command, not both")
	case o.agent == "" && len(o.agentArgs) > 0:
		return nil, fault.Usage("--agent-arg needs --agent")
	case o.agent != "":
		name, err := choose("--agent", runtimeName(o.agent), runtimes.Drivable()...)
		if err != nil {
			return nil, err
		}
		clients = append(clients, logbook.Client{Runtime: name, Args: o.agentArgs})
	case o.command != "":
		clients = append(clients, logbook.Client{Command: anchored(o.command)})
	case len(o.fallbacks) > 0:
		return nil, fault.Usage("--fallback needs --agent or --command")
	}
	for _, fallback := range o.fallbacks {
		client := logbook.Client{Command: anchored(fallback)}
		if runtime, known := runtimes.Named(fallback); known && runtime.Headless != nil {
			client = logbook.Client{Runtime: runtime.Name}
		}
		clients = append(clients, client)
	}
	return clients, nil
}

// runtimeName resolves a synonym.
func runtimeName(given string) string {
	if runtime, known := runtimes.Named(given); known {
		return runtime.Name
	}
	return given
}

// anchored makes the script that a command runs absolute. The worktree would lack one that is not committed,
// and the agent could rewrite one that is.
func anchored(command string) string {
	words := strings.SplitN(command, " ", 3)
	for i, word := range firstN(words, 2) {
		isInterpreted := i == 1 && strings.Contains(" sh bash zsh node python python3 ruby perl ", " "+words[0]+" ")
		mayBeScript := i == 0 && strings.Contains(word, "/") || isInterpreted
		info, err := os.Stat(word)
		if !mayBeScript || err != nil || info.IsDir() {
			continue
		}
		if absolute, err := filepath.Abs(word); err == nil {
			words[i] = shell.Quote(absolute)
		}
	}
	return strings.Join(words, " ")
}

// driveObserver prints events as JSON lines, or else as progress.
func (in *invocation) driveObserver(asJSON bool) func(drive.Event) {
	if asJSON {
		to := in.stdout
		if in.json { // stdout is for the one envelope
			to = in.stderr
		}
		encoder := json.NewEncoder(to)
		return func(event drive.Event) { _ = encoder.Encode(event) } // a reader that has gone must not end the drive
	}
	return func(event drive.Event) {
		if line := progressLine(event); line != "" && !in.quiet {
			in.note("%s", line)
		}
	}
}

func progressLine(event drive.Event) string {
	var place []string
	if event.Milestone != "" {
		place = append(place, event.Milestone)
	}
	if event.Attempt > 0 {
		place = append(place, "attempt "+strconv.Itoa(event.Attempt))
	}
	if event.Task != "" {
		place = append(place, "task "+event.Task)
	}
	if event.Round > 0 {
		place = append(place, "round "+strconv.Itoa(event.Round))
	}
	message := event.Message
	switch event.Type {
	case drive.DriveStarted:
		message = "driving " + event.Drive
	case drive.RoundStarted:
		message = "starting " + message
	case drive.LaneEnded:
		message = strings.TrimSuffix(string(event.Status)+": "+message, ": ")
	}
	if len(place) == 0 || message == "" {
		return message
	}
	return strings.Join(place, ", ") + ": " + message
}
