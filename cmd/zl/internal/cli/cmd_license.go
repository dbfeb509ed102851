package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/policies"
	"github.com/zl/zl/internal/project"
)

func licenseCommands() command {
	return command{
		name:    "license",
		summary: "Check the dependencies' licences",
		sub:     []command{licenseAuditCommand()},
	}
}

type licenseAuditOptions struct {
	allow list
}

func licenseAuditCommand() command {
	var opts licenseAuditOptions
	return command{
		name:    "audit",
		summary: "Judge the licences of Go, npm, Cargo and Python dependencies, from what is on disk",
		example: "zl license audit",
		flags:   []cli.Flag{listFlag(&opts.allow, "allow", "allow these SPDX `IDS`, besides those in licenses.allow")},
		run:     inProjectWith(&opts, runLicenseAudit),
	}
}

func runLicenseAudit(ctx context.Context, in *invocation, p *project.Project, opts licenseAuditOptions) error {
	audit, err := policies.AuditLicenses(ctx, p, policies.LicenseOptions{Allow: opts.allow.items()})
	if err != nil {
		return err
	}
	in.data = audit
	in.say("license audit %s", audit.Status)
	in.say("items %d", len(audit.Packages))
	in.say("non-mit-or-unknown %d", audit.NotMIT)
	in.say("restricted %d", audit.Restricted)
	in.bullets(audit.ToReview)
	in.wrote(p, audit.Report)
	if audit.Restricted > 0 {
		return in.failed(fault.Failed("restricted_license", "%d restricted", audit.Restricted).
			Then("replace those dependencies, or have the user add their licences to licenses.allow"))
	}
	return nil
}
