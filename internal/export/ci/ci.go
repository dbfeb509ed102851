// Package ci writes a verdict in the forms that CI systems read: GitHub's
// annotations, SARIF, JUnit XML and Markdown. Users' text stays text in each.
package ci

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// Result is a verdict with what is needed to place it in a repository.
type Result struct {
	*check.Reviewed
	// prefix is the project's folder in its repository.
	prefix  string
	version string
}

// NewResult places a verdict in its project. version is zl's.
func NewResult(p *project.Project, reviewed *check.Reviewed, version string) Result {
	return Result{Reviewed: reviewed, prefix: p.Repo.Prefix, version: version}
}

// Completion is eligible or blocked.
func (r Result) Completion() string {
	if r.Verdict.Eligible() {
		return "eligible"
	}
	return "blocked"
}

// level says how much a problem matters, in SARIF's words.
type level string

const (
	errorLevel   level = "error"
	warningLevel level = "warning"
	noteLevel    level = "note"
)

// levels lists the levels, the gravest first.
func levels() []level { return []level{errorLevel, warningLevel, noteLevel} }

// A problem is a finding, or a gate that does not pass and has none.
type problem struct {
	gates.Finding
	gate gates.Gate
}

func (p problem) level() level {
	switch {
	case p.gate.State == gates.Pass || p.gate.ID == "consent":
		return noteLevel
	case (p.Kind != "" || p.Rule != "") && p.Key == "": // a risk, whatever else blocks its gate
		return warningLevel
	case p.gate.Blocking && !p.Waived:
		return errorLevel
	}
	return warningLevel
}

// problemsAt returns the problems of one level, in the order of the gates.
func (r Result) problemsAt(wanted level) []problem {
	var problems []problem
	for _, gate := range r.Verdict {
		findings := gate.Findings
		if len(findings) == 0 && gate.State != gates.Pass {
			findings = []gates.Finding{{Message: gate.Detail}}
		}
		for _, finding := range findings {
			if p := (problem{Finding: finding, gate: gate}); p.level() == wanted {
				problems = append(problems, p)
			}
		}
	}
	return problems
}

// place gives every problem a file, since GitHub shows none that lacks one.
func (r Result) place(p problem) (file string, line int) {
	return r.prefix + cmp.Or(strings.TrimSuffix(p.Path, "/"), planning.ManifestFile), max(p.Line, 1)
}

// describe is a finding's message, after its place if it has one.
func describe(finding gates.Finding) string {
	if finding.Place() == "" {
		return finding.Explained()
	}
	return finding.Place() + ": " + finding.Explained()
}

// readable spells out the bytes of a file's name that are not UTF-8, since every format here is.
func readable(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		letter, size := utf8.DecodeRuneInString(s)
		if letter == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, `\x%02x`, s[0])
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// Save writes an export to a file, and makes its folder if need be.
func Save(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}
