package cli

import (
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/refresh"
)

// milliseconds is how the providers' --timeout is given.
type milliseconds uint

func (m milliseconds) duration() time.Duration { return time.Duration(m) * time.Millisecond }

func timeoutFlag(into *milliseconds, usual time.Duration) cli.Flag {
	return &cli.UintFlag{
		Destination: (*uint)(into),
		Name:        "timeout",
		Usage:       "stop the provider after `MILLISECONDS`",
		Value:       uint(usual.Milliseconds()),
	}
}

// providerOptions are the flags of the commands that may start the document provider.
type providerOptions struct {
	command          string
	timeout          milliseconds
	allowExternalRAG bool
}

func (o *providerOptions) indexFlags() []cli.Flag { return o.flags("index-command", 20*time.Minute) }

func (o *providerOptions) queryFlags() []cli.Flag { return o.flags("query-command", 10*time.Minute) }

func (o *providerOptions) flags(commandFlag string, usualTimeout time.Duration) []cli.Flag {
	return []cli.Flag{
		stringFlag(&o.command, commandFlag, "the provider's `COMMAND`, in place of the settings'"),
		timeoutFlag(&o.timeout, usualTimeout),
		boolFlag(&o.allowExternalRAG, "allow-external-rag", "agree that documents may go to an outside provider; the offline lock overrules it"),
	}
}

func (o *providerOptions) options() refresh.ProviderOptions {
	return refresh.ProviderOptions{Command: o.command, Limit: o.timeout.duration(), AllowExternalRAG: o.allowExternalRAG}
}

// showProviderRun prints a provider's run, or the leaks that kept it from starting.
func showProviderRun(in *invocation, run refresh.ProviderRun, details ...string) {
	if run.NoProvider {
		return
	}
	if len(run.Leaks) > 0 {
		showLeaks(in, run.Leaks)
		return
	}
	in.data = run
	if run.Command != "" {
		in.say("run %s", run.Command)
	}
	if run.Output != "" {
		in.quote(run.Output, 200)
	}
	in.sayEach(details)
	in.say("status %s", run.Status())
}

func showHandoff(in *invocation, p *project.Project, backend string, handoff refresh.Handoff) {
	in.say("backend %s handoff", backend)
	in.say("%s", handoff.Line)
	in.say(noHeavyRefresh)
	in.wrote(p, handoff.Report)
}
