package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

func privacyCommands() command {
	external := toggle("allow-external-rag", "judge as if documents may go to an outside provider; the offline lock overrules it")
	return command{name: "privacy", summary: "Find what could leave this machine", sub: []command{
		{name: "audit", summary: "Audit how the document and code-map providers are set up", example: "zl privacy audit",
			flags: []cli.Flag{toggle("strict", "also require the offline lock"), external}, run: with(auditPrivacy)},
		{name: "outbound", alias: "outbound-audit", also: "outbound-audit", summary: "Audit the providers, the checks and package.json's scripts", example: "zl outbound-audit",
			flags: []cli.Flag{external}, run: with(func(in *invocation, p *govern.Project) error {
				in.applyExternalLeave(p)
				leaks, err := policy.AuditOutbound(p.Settings, p.Read)
				return in.showAudit(p, "outbound", planning.Dir+"/privacy/OUTBOUND_AUDIT.md", leaks, err)
			})},
		{name: "offline-lock", alias: "offline-lock", summary: "Forbid every outside provider, whatever other settings and flags say", example: "zl privacy offline-lock",
			flags: consentFlags(toggle("lift", "lift the lock, with the user's consent")), run: with(func(in *invocation, p *govern.Project) error {
				word, err := in.word("")
				if err != nil {
					return err
				}
				if err := p.SetOfflineLock(in.ctx, !in.flags.Bool("lift"), word); err != nil {
					return err
				}
				in.wrote(p, p.Settings.ProviderFile)
				in.say("offline lock %s", map[bool]string{true: "lifted", false: "on"}[in.flags.Bool("lift")])
				return auditPrivacy(in, p)
			})},
	}}
}

func auditPrivacy(in *invocation, p *govern.Project) error {
	in.applyExternalLeave(p)
	leaks, err := p.AuditPrivacy()
	return in.showAudit(p, "privacy", planning.Dir+"/knowledge/PRIVACY_AUDIT.md", leaks, err)
}

func (in *invocation) showLeaks(leaks []policy.Leak) (lines []string) {
	in.data = struct {
		Findings []policy.Leak `json:"findings"`
	}{append([]policy.Leak{}, leaks...)}
	for _, leak := range leaks {
		lines = append(lines, fmt.Sprintf("FAIL %s:%d %s", leak.Path, leak.Line, leak.Message))
		in.say("%s", lines[len(lines)-1])
	}
	return lines
}

func leakError(leaks []policy.Leak) *fault.Error {
	return fault.Failed("privacy", "%s:%d %s", leaks[0].Path, leaks[0].Line, leaks[0].Message).Then("correct line %d of %s", leaks[0].Line, leaks[0].Path)
}

func (in *invocation) showAudit(p *govern.Project, name, report string, leaks []policy.Leak, err error) error {
	if err != nil {
		return err
	}
	status := string(passOrFail(len(leaks) == 0))
	in.say("%s audit %s", name, status)
	if err := in.writeReport(p, report, strings.ToUpper(name[:1])+name[1:]+" audit", status, in.showLeaks(leaks)); err != nil || len(leaks) == 0 {
		return err
	}
	return in.failed(leakError(leaks))
}

func licenseCommands() command {
	return command{name: "license", summary: "Check the dependencies' licences", sub: []command{{
		name: "audit", summary: "Judge the licences of Go, npm, Cargo and Python dependencies, from what is on disk", example: "zl license audit",
		flags: []cli.Flag{list("allow", "allow these SPDX `IDS`, besides those in licenses.allow")}, run: with(auditLicenses),
	}}}
}

func auditLicenses(in *invocation, p *govern.Project) error {
	p.Settings.Policy.Licenses.Allow = append(p.Settings.Policy.Licenses.Allow, in.items("allow")...)
	packages, err := p.AuditLicenses(in.ctx)
	if err != nil {
		return err
	}
	in.data = struct {
		Packages []policy.Licensed `json:"packages"`
	}{packages}
	count := func(match func(policy.Licensed) bool) int {
		return len(slices.DeleteFunc(slices.Clone(packages), func(l policy.Licensed) bool { return !match(l) }))
	}
	restricted, status := count(func(l policy.Licensed) bool { return l.Class == "restricted" }), "PASS"
	if count(func(l policy.Licensed) bool { return l.Class != "allowed" }) > 0 {
		status = "REVIEW"
	}
	in.say("license audit %s", status)
	in.say("items %d", len(packages))
	in.say("non-mit-or-unknown %d", count(func(l policy.Licensed) bool { return l.License != "MIT" }))
	in.say("restricted %d", restricted)
	var lines []string
	for _, l := range packages {
		lines = append(lines, fmt.Sprintf("%s: %s %s %s, %s", l.Class, l.Ecosystem, l.Name, l.Version, cmp.Or(l.License, "no licence found on disk")))
		if l.Class != "allowed" {
			in.say("- %s", lines[len(lines)-1])
		}
	}
	if err := in.writeReport(p, planning.Dir+"/privacy/license-audit.md", "Licence audit", status, lines); err != nil || restricted == 0 {
		return err
	}
	return in.failed(fault.Failed("restricted_license", "%d restricted", restricted).Then("replace those dependencies, or have the user add their licences to licenses.allow"))
}

// applyExternalLeave honours --allow-external-rag for this command, unless the offline lock is on.
func (in *invocation) applyExternalLeave(p *govern.Project) {
	if privacy := &p.Settings.Policy.Privacy; in.flags.Bool("allow-external-rag") && !privacy.OfflineLock {
		privacy.AllowExternalRAG = true
	}
}
