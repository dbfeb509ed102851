package gates

import (
	"fmt"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Evaluate judges a workflow or a bare change.
func Evaluate(f *Facts) Verdict {
	var verdict Verdict
	for _, d := range table() {
		if d.appliesTo(f) {
			verdict = append(verdict, d.settle(f, d.rule(f)))
		}
	}
	return verdict
}

// Judge evaluates one gate. It returns the zero Gate for an id that is unknown, or whose gate cannot judge these facts.
func Judge(f *Facts, id string) Gate {
	d, known := lookUp(id)
	if !known || d.rule == nil || !d.hasSay(f) {
		return Gate{}
	}
	if f.Workflow == nil && d.appliesToBare == nil && d.overRange == nil {
		return Gate{}
	}
	return d.settle(f, d.rule(f))
}

func (d definition) appliesTo(f *Facts) bool {
	if d.rule == nil || !d.hasSay(f) {
		return false
	}
	return f.Workflow != nil || d.appliesToBare != nil && d.appliesToBare(f)
}

// settle applies the project's level and the user's waivers to what a rule found.
func (d definition) settle(f *Facts, o outcome) Gate {
	g := Gate{ID: d.id, State: Pass, Detail: text.Line(o.detail), Findings: []Finding{}, unjudged: o.unjudged}
	for _, finding := range o.findings {
		finding.Message = text.Line(finding.Message)
		g.Findings = append(g.Findings, finding)
	}
	if o.severity == passed {
		return g
	}

	g.State = Risk
	if !d.bindsMigrated && f.takenOnTrust() {
		g.Detail = "completed under Zhulong; " + g.Detail
		return g
	}
	if d.waivable {
		last := markWaived(f, d.id, g.Findings)
		if last != nil && len(g.Open()) == 0 {
			g.Detail = text.Line(fmt.Sprintf("waived by the user (%s): %s; %s", last.Consent.Strength, last.Reason, g.Detail))
			return g
		}
	}
	if f.Policy.Gates[d.id] == "off" {
		g.Detail = "turned off in the settings; " + g.Detail
		return g
	}

	if o.deferred {
		g.Detail = "left for the user to review; " + g.Detail
		g.Deferred = true
	} else if d.blocksOn(o.severity, f.Policy.Policy) {
		g.State = Fail
		g.Blocking = true
		g.NeedsUser = o.next.actor == theUser
	}
	if o.stale {
		g.State = Stale
	}
	return g.withStep(f.fitStep(o.next))
}

func (d definition) blocksOn(s severity, settings planning.Policy) bool {
	level, isSet := settings.Gates[d.id]
	switch {
	case s == remark:
		return false
	case level == "block":
		return true
	case d.level == advises:
		return false
	case settings.Strict:
		return true
	}
	return s == failed && !isSet && d.level >= blocks
}

// takenOnTrust reports whether Zhulong completed the workflow. Nothing can be added to such a record,
// so most gates cannot hold it. A demand for stronger consent stands all the same.
func (f *Facts) takenOnTrust() bool {
	return f.Workflow != nil && f.Workflow.Claimed() && f.assertionSuffices()
}

// fitStep makes a step work from where its reader stands.
func (f *Facts) fitStep(next step) step {
	next.consent.route = f.routeFor(next.consent.kind)
	needsRecord := next.work == "" && next.consent.kind == accepting && !next.declarable
	if f.Workflow == nil && needsRecord {
		next.consent.inWorkflow = `zl execute-phase "REQUEST" --base BASE`
		return next
	}
	if f.Workflow == nil {
		return next.withoutConsent() // there is no record to give it in
	}
	if f.Inactive {
		next.before = "zl workflow switch " + f.Workflow.ID
	}
	return next
}
