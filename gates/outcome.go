package gates

import (
	"fmt"
)

type severity int

const (
	passed  severity = iota
	remark           // a risk that never blocks
	warning          // a risk that blocks when strict
	failed
)

// outcome is what a rule found, before the project's levels and the user's waivers are applied.
type outcome struct {
	severity severity
	detail   string
	next     step
	findings []Finding
	deferred bool
	stale    bool
	unjudged bool
}

func found(s severity, format string, args ...any) outcome {
	return outcome{severity: s, detail: fmt.Sprintf(format, args...)}
}

// notJudged is the outcome of a gate that lets the work through without having looked at it.
func notJudged(detail string) outcome {
	return outcome{severity: passed, detail: detail, unjudged: true}
}

// foundAll is an outcome whose detail sums up its findings.
func foundAll(s severity, findings []Finding) outcome {
	return found(s, "%s", summarise(findings)).with(findings...)
}

func (o outcome) with(findings ...Finding) outcome {
	o.findings = append(o.findings, findings...)
	return o
}

// then names work that clears the gate.
func (o outcome) then(work string) outcome {
	o.next = step{work: work}
	return o
}

// orConsent adds the user's consent as another way to clear the gate.
func (o outcome) orConsent(command consentCommand) outcome {
	o.next.consent = command
	return o
}

// askUser makes the user's consent the only way to clear the gate.
func (o outcome) askUser(command consentCommand) outcome {
	o.next = step{actor: theUser, consent: command}
	return o
}

// waitForUser names work that cannot begin before the user has spoken.
func (o outcome) waitForUser(work string) outcome {
	o.next = step{actor: theUser, work: work}
	return o
}

// summarise gives the first finding and counts the rest.
func summarise(findings []Finding) string {
	first := findings[0]
	summary := first.Message
	if first.Path != "" {
		summary = first.Place() + ": " + summary
	}
	if len(findings) > 1 {
		summary += fmt.Sprintf(" (and %d more)", len(findings)-1)
	}
	return summary
}

func findingsOf(messages []string) []Finding {
	var findings []Finding
	for _, message := range messages {
		findings = append(findings, Finding{Message: message})
	}
	return findings
}
