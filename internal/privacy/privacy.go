// Package privacy audits what could leave this machine, and keeps the offline lock.
package privacy

import (
	"fmt"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// Options are the flags that bear on an audit.
type Options struct {
	// Strict also asks for the offline lock.
	Strict bool
	// AllowExternalRAG judges as if documents may go to an outside provider. The offline lock overrules it.
	AllowExternalRAG bool
}

// Audited is what an audit found, and the report that it wrote.
type Audited struct {
	Leaks  []policy.Leak
	Report string
}

// Audit audits how the document and code-map providers are set up.
func Audit(p *project.Project, opts Options) (Audited, error) {
	leaks, err := provider.AuditPrivacy(AllowingExternalRAG(p, opts.AllowExternalRAG), opts.Strict)
	if err != nil {
		return Audited{}, err
	}
	return writeReport(p, planning.Dir+"/knowledge/PRIVACY_AUDIT.md", "Privacy audit", leaks)
}

// AuditOutbound audits the providers, the checks and package.json's scripts.
func AuditOutbound(p *project.Project, opts Options) (Audited, error) {
	leaks, err := policy.AuditOutbound(AllowingExternalRAG(p, opts.AllowExternalRAG).Settings, p.Read)
	if err != nil {
		return Audited{}, err
	}
	return writeReport(p, planning.Dir+"/privacy/OUTBOUND_AUDIT.md", "Outbound audit", leaks)
}

func writeReport(p *project.Project, file, title string, leaks []policy.Leak) (Audited, error) {
	err := report.Write(p, report.Report{File: file, Title: title, Status: report.PassOrFail(len(leaks) == 0), Details: Lines(leaks)})
	if err != nil {
		return Audited{}, err
	}
	return Audited{Leaks: leaks, Report: file}, nil
}

// AllowingExternalRAG returns the project as it is with the user's agreement, for one call, that documents go to an
// outside provider. The offline lock overrules that. Nothing is written.
func AllowingExternalRAG(p *project.Project, agreed bool) *project.Project {
	if !agreed || p.Settings.Policy.Privacy.OfflineLock {
		return p
	}
	settings := p.Settings
	settings.Policy.Privacy.AllowExternalRAG = true
	return p.WithSettings(settings, p.Rules)
}

// Describe says where a leak is, and what it is.
func Describe(leak policy.Leak) string {
	return fmt.Sprintf("%s:%d %s", leak.Path, leak.Line, leak.Message)
}

// Lines gives each leak a line.
func Lines(leaks []policy.Leak) []string {
	var lines []string
	for _, leak := range leaks {
		lines = append(lines, "FAIL "+Describe(leak))
	}
	return lines
}

// Refusal names the first leak. It is nil if there is none.
func Refusal(leaks []policy.Leak) *fault.Error {
	if len(leaks) == 0 {
		return nil
	}
	first := leaks[0]
	return fault.Failed("privacy", "%s", Describe(first)).Then("correct line %d of %s", first.Line, first.Path)
}
