package policies

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// The classes that policy.AuditLicenses gives a dependency, besides those that need a look.
const (
	allowedClass    = "allowed"
	restrictedClass = "restricted"
)

// LicenseOptions adds to the settings for one audit.
type LicenseOptions struct {
	// Allow holds SPDX ids, besides those in licenses.allow.
	Allow []string
}

// LicenseAudit is the dependencies with their licences.
type LicenseAudit struct {
	Packages []policy.Licensed `json:"packages"`

	// Status is PASS if all are allowed, and otherwise REVIEW.
	Status string `json:"-"`
	// ToReview describes those that are not plainly allowed.
	ToReview   []string `json:"-"`
	NotMIT     int      `json:"-"`
	Restricted int      `json:"-"`
	Report     string   `json:"-"`
}

// AuditLicenses judges the dependencies on disk, and writes a report.
func AuditLicenses(ctx context.Context, p *project.Project, opts LicenseOptions) (LicenseAudit, error) {
	packages, err := licensedPackages(ctx, p, opts.Allow)
	if err != nil {
		return LicenseAudit{}, err
	}
	audit := LicenseAudit{Packages: packages, Status: "PASS", Report: planning.Dir + "/privacy/license-audit.md"}
	var lines []string
	for _, l := range packages {
		line := fmt.Sprintf("%s: %s %s %s, %s", l.Class, l.Ecosystem, l.Name, l.Version, cmp.Or(l.License, "no licence found on disk"))
		lines = append(lines, line)
		if l.Class != allowedClass {
			audit.Status = "REVIEW"
			audit.ToReview = append(audit.ToReview, line)
		}
		if l.Class == restrictedClass {
			audit.Restricted++
		}
		if l.License != "MIT" {
			audit.NotMIT++
		}
	}
	return audit, report.Write(p, report.Report{File: audit.Report, Title: "Licence audit", Status: audit.Status, Details: lines})
}

func licensedPackages(ctx context.Context, p *project.Project, alsoAllowed []string) ([]policy.Licensed, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	settings := p.Settings.Policy
	settings.Licenses.Allow = slices.Concat(settings.Licenses.Allow, alsoAllowed)
	return policy.AuditLicenses(p.Root(), worktree.Files.Paths(), settings)
}
