package gates

import (
	"strings"
)

// actor is who must act to clear a gate.
type actor int

const (
	theAgent actor = iota
	theUser
)

// step is what would clear a gate: work, the user's consent, or either. It is worded for its reader only when it is shown.
type step struct {
	actor actor
	// before is a command that must come first.
	before  string
	work    string
	consent consentCommand
}

// consentCommand is a command that records the user's word. The zero value is none.
type consentCommand struct {
	kind consentKind
	// command lacks the flags with which an agent relays the user's words.
	command string
	// inWorkflow starts the workflow that the command needs, where there is none.
	inWorkflow string
}

type consentKind int

const (
	noConsent consentKind = iota
	accepting
	waiving
	widening
)

const relayFlags = `--source user-message --request "THEIR WORDS"`

func acceptCommand() consentCommand {
	return consentCommand{kind: accepting, command: "zl workflow accept"}
}

func waiveCommand(gate string) consentCommand {
	return consentCommand{kind: waiving, command: "zl workflow waive " + gate + ` --reason "WHY"`}
}

func waiveInWorkflowCommand(gate, id string) consentCommand {
	return waiveCommand(gate + " --id " + id)
}

func widenCommand(command string) consentCommand {
	return consentCommand{kind: widening, command: command}
}

func (s step) withoutConsent() step {
	s.consent = consentCommand{}
	return s
}

func (s step) forAgent() string {
	relayed := s.consent.command + " " + relayFlags
	switch {
	case s.consent.kind == accepting:
		return s.afterPreparing("show the user the result and ask the user; if they agree: " + relayed)
	case s.consent.kind != noConsent && s.work == "":
		return s.afterPreparing("ask the user; if they agree: " + relayed)
	}
	return s.afterPreparing(s.workOr("if the user agrees: " + relayed))
}

func (s step) forUser() string {
	switch {
	case s.consent.kind == accepting:
		return s.afterPreparing("zl workflow complete") // at a terminal it shows the result and asks
	case s.consent.kind != noConsent && s.work == "":
		return s.afterPreparing(s.consent.command)
	}
	return s.afterPreparing(s.workOr("if you mean it: " + s.consent.command))
}

func (s step) workOr(alternative string) string {
	switch {
	case s.consent.kind == noConsent:
		return s.work
	case s.consent.inWorkflow != "":
		return s.work + "; or, if it is meant: " + s.consent.inWorkflow + ", and " + alternative
	}
	return s.work + "; or, " + alternative
}

func (s step) afterPreparing(wording string) string {
	if s.before == "" || wording == "" {
		return wording
	}
	return s.before + "; then " + wording
}

// ForUser rewords a next step, which is written for an agent, for the user to read.
// It serves callers that hold only the text; with the Gate at hand, use [Gate.NextForUser].
func ForUser(next string) string {
	if strings.Contains(next, "zl workflow accept "+relayFlags) {
		return "zl workflow complete"
	}
	rewording := strings.NewReplacer(
		" "+relayFlags, "",
		"ask the user; if they agree: ", "",
		"if the user agrees: ", "if you mean it: ",
	)
	return rewording.Replace(next)
}
