package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
)

func privacyCommands() command {
	return command{
		name:    "privacy",
		summary: "Find what could leave this machine",
		sub:     []command{privacyAuditCommand(), outboundAuditCommand(), offlineLockCommand()},
	}
}

func assumeExternalRAGFlag(into *bool) cli.Flag {
	return boolFlag(into, "allow-external-rag", "judge as if documents may go to an outside provider; the offline lock overrules it")
}

func privacyAuditCommand() command {
	var opts privacy.Options
	return command{
		name:    "audit",
		summary: "Audit how the document and code-map providers are set up",
		example: "zl privacy audit",
		flags: []cli.Flag{
			boolFlag(&opts.Strict, "strict", "also require the offline lock"),
			assumeExternalRAGFlag(&opts.AllowExternalRAG),
		},
		run: inProjectWith(&opts, runPrivacyAudit),
	}
}

func runPrivacyAudit(_ context.Context, in *invocation, p *project.Project, opts privacy.Options) error {
	audited, err := privacy.Audit(p, opts)
	if err != nil {
		return err
	}
	return showLeakAudit(in, p, "privacy audit", audited)
}

func outboundAuditCommand() command {
	var opts privacy.Options
	return command{
		name:    "outbound",
		alias:   "outbound-audit",
		also:    "outbound-audit",
		summary: "Audit the providers, the checks and package.json's scripts",
		example: "zl outbound-audit",
		flags:   []cli.Flag{assumeExternalRAGFlag(&opts.AllowExternalRAG)},
		run:     inProjectWith(&opts, runOutboundAudit),
	}
}

func runOutboundAudit(_ context.Context, in *invocation, p *project.Project, opts privacy.Options) error {
	audited, err := privacy.AuditOutbound(p, opts)
	if err != nil {
		return err
	}
	return showLeakAudit(in, p, "outbound audit", audited)
}

type offlineLockOptions struct {
	lift    bool
	consent consentOptions
}

func offlineLockCommand() command {
	var opts offlineLockOptions
	return command{
		name:    "offline-lock",
		alias:   "offline-lock",
		summary: "Forbid every outside provider, whatever other settings and flags say",
		example: "zl privacy offline-lock",
		flags:   append([]cli.Flag{boolFlag(&opts.lift, "lift", "lift the lock, with the user's consent")}, opts.consent.flags()...),
		run:     inProjectWith(&opts, runOfflineLock),
	}
}

func runOfflineLock(ctx context.Context, in *invocation, p *project.Project, opts offlineLockOptions) error {
	claim, err := opts.consent.claim(ctx, in, "")
	if err != nil {
		return err
	}
	result, err := privacy.SetOfflineLock(ctx, p, privacy.LockOptions{Lift: opts.lift, Claim: claim})
	if err != nil {
		return err
	}
	in.wrote(p, result.SettingsFile)
	if opts.lift {
		in.say("offline lock lifted")
	} else {
		in.say("offline lock on")
	}
	return showLeakAudit(in, p, "privacy audit", result.Audited)
}

func showLeakAudit(in *invocation, p *project.Project, title string, audited privacy.Audited) error {
	in.say("%s %s", title, passOrFail(len(audited.Leaks) == 0))
	showLeaks(in, audited.Leaks)
	in.wrote(p, audited.Report)
	return in.failed(privacy.Refusal(audited.Leaks))
}

type leaksData struct {
	Findings []policy.Leak `json:"findings"`
}

func showLeaks(in *invocation, leaks []policy.Leak) {
	in.data = leaksData{Findings: orEmpty(leaks)}
	in.sayEach(privacy.Lines(leaks))
}
