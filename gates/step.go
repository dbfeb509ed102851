package gates

import (
	"cmp"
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
	// ownWording, if set, words the work for a person.
	ownWording string
	// declarable says that the user can clear the gate with a commit trailer.
	declarable bool
}

// consentCommand is a command that records the user's word. The zero value is none.
type consentCommand struct {
	kind consentKind
	// command lacks the flags with which an agent relays the user's words.
	command string
	// message does the same when the user sends it to their agent.
	message string
	route   route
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

// route is the easiest way in which consent can reach zl and count.
type route int

const (
	relayedByAgent route = iota
	sentAsMessage
	typedAtTerminal
	signedAtTerminal
)

const (
	runCheck    = "zl check"
	relayFlags  = `--source user-message --request "THEIR WORDS"`
	declaration = `a commit with the trailer "Test-Change: REASON"`
)

func acceptCommand() consentCommand {
	return consentCommand{kind: accepting, command: "zl workflow accept", message: "zl accept"}
}

func acceptChangedTestsCommand() consentCommand {
	return consentCommand{kind: accepting, command: "zl workflow accept --changed-tests", message: "zl accept --changed-tests"}
}

func waiveCommand(gate string) consentCommand {
	return consentCommand{
		kind:    waiving,
		command: "zl workflow waive " + gate + ` --reason "WHY"`,
		message: "zl waive " + gate + " REASON",
	}
}

func waiveInWorkflowCommand(gate, id string) consentCommand {
	waive := waiveCommand(gate)
	waive.command = "zl workflow waive " + gate + " --id " + id + ` --reason "WHY"`
	return waive
}

func widenCommand(command string) consentCommand {
	return consentCommand{kind: widening, command: command}
}

func (c consentCommand) forAgent() string {
	switch c.route {
	case relayedByAgent:
		return c.command + " " + relayFlags
	case sentAsMessage:
		return "they send the message: " + c.message
	}
	return "they run at their own terminal: " + c.forUser()
}

func (c consentCommand) forUser() string {
	if c.route == signedAtTerminal {
		return c.command + " --sign"
	}
	return c.command
}

func (s step) withoutConsent() step {
	s.consent = consentCommand{}
	return s
}

// ownWork is the part of a step that needs nobody's leave.
func (s step) ownWork() step { return step{actor: s.actor, before: s.before, work: s.work} }

func (s step) forAgent() string {
	switch {
	case s.work == "" && s.declarable:
		return "show the user the changed tests; if they mean it, they say so in " + declaration
	case s.consent.kind == accepting && s.consent.inWorkflow == "":
		return s.afterPreparing("show the user the result and ask the user; if they agree: " + s.consent.forAgent())
	case s.work == "" && s.consent.kind != noConsent:
		return s.afterPreparing("ask the user; if they agree: " + s.consent.startingWorkflow(s.consent.forAgent()))
	}
	return s.afterPreparing(s.workOr("the user says so", "if the user agrees: "+s.consent.forAgent()))
}

func (s step) forUser() string {
	s.work = cmp.Or(s.ownWording, s.work)
	switch {
	case s.work == "" && s.declarable:
		return "if you mean it, say so in " + declaration
	case s.consent.kind == accepting && s.consent.inWorkflow == "" && s.consent.route != signedAtTerminal:
		return s.afterPreparing("zl workflow complete") // at a terminal it shows the result and asks
	case s.work == "" && s.consent.kind != noConsent:
		return s.afterPreparing(s.consent.startingWorkflow(s.consent.forUser()))
	}
	return s.afterPreparing(s.workOr("say so", "if you mean it: "+s.consent.forUser()))
}

func (c consentCommand) startingWorkflow(then string) string {
	if c.inWorkflow == "" {
		return then
	}
	return c.inWorkflow + ", and after zl check: " + then
}

// workOr gives the work, and after it the ways in which the user can let the findings stand.
func (s step) workOr(declaring, consenting string) string {
	wording := s.work
	if s.declarable {
		wording += "; or, if it is meant, " + declaring + " in " + declaration
	}
	switch {
	case s.consent.kind == noConsent:
		return wording
	case s.consent.inWorkflow != "" && s.declarable:
		return wording + "; or in a workflow: " + s.consent.inWorkflow + ", and " + consenting
	case s.consent.inWorkflow != "":
		return wording + "; or, if it is meant: " + s.consent.inWorkflow + ", and " + consenting
	}
	return wording + "; or, " + consenting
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
	if strings.Contains(next, "zl workflow accept ") && strings.Contains(next, relayFlags) {
		return "zl workflow complete"
	}
	rewording := strings.NewReplacer(
		" "+relayFlags, "",
		"ask the user; if they agree: ", "",
		"if the user agrees: ", "if you mean it: ",
	)
	return rewording.Replace(next)
}
