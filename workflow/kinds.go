// Package workflow holds the kinds of work, the events that make up a workflow
// and the state they add up to, the user's consent, and grants with their
// milestone contracts.
//
// Begin with [Open], which reads a workflow's ledger into its [State]. [ListIDs] names
// the workflows of a project.
package workflow

import "slices"

// Effect says what a workflow may change.
type Effect string

// The effects, from the narrowest.
const (
	ChangesNothing   Effect = "nothing"
	ChangesDocuments Effect = "documents"
	ChangesCode      Effect = "code"
)

// The intents. Fix and DiagnoseOnly override a kind's own effect.
const (
	DiagnoseOnly = "diagnose-only"
	Fix          = "fix"
	AsKind       = "current-workflow-only"
)

// Kind is one kind of work.
type Kind struct {
	Name    string
	Summary string
	// Occasion ends the sentence "Use when the user ...".
	Occasion string
	Packet   string // the prefix of its context packet's name
	Action   string // what a grant must allow
	Effect   Effect
	// Plan, Verification and Decisions say what must be authored.
	Plan, Verification, Decisions bool
	// Observes says that zl check runs the checks even if no code is to change.
	Observes bool
	Steps    []string
}

// LightKind names the kind for small work. It needs a plan only once it is large, and runs no check for prose that none names.
const LightKind = "change"

// Kinds returns the kinds of work.
func Kinds() []Kind {
	return []Kind{
		{
			Name:     "new-milestone",
			Occasion: "starts a milestone",
			Summary:  "Set out a milestone's goal, limits and phases",
			Packet:   "milestone",
			Action:   "milestone",
			Effect:   ChangesDocuments,
			Plan:     true,
			Steps: []string{
				"State the goal, what is out of scope, and how success will be seen.",
				"Split the work into phases that can each be verified.",
			},
		},
		{
			Name:         "spec-phase",
			Occasion:     "wants requirements",
			Summary:      "Write down what a phase must do",
			Packet:       "spec",
			Action:       "spec",
			Effect:       ChangesDocuments,
			Plan:         true,
			Verification: true,
			Decisions:    true,
			Steps: []string{
				"Write each requirement so that a test could check it, and cite its source.",
				"Record what is confirmed, what is assumed and what is still open.",
			},
		},
		{
			Name:         "discuss-phase",
			Occasion:     "wants to weigh options",
			Summary:      "Settle a phase's open choices with the user",
			Packet:       "discuss",
			Action:       "discuss",
			Effect:       ChangesDocuments,
			Verification: true,
			Decisions:    true,
			Steps: []string{
				"Put each choice to the user with its options and their costs.",
				"Record the answers. Do not answer for the user.",
			},
		},
		{
			Name:         "ui-phase",
			Occasion:     "wants a UI design",
			Summary:      "Decide how a phase looks and behaves",
			Packet:       "ui",
			Action:       "ui",
			Effect:       ChangesDocuments,
			Plan:         true,
			Verification: true,
			Decisions:    true,
			Steps: []string{
				"Start from the user's words, then the design documents, then the existing screens.",
				"Describe each state: loading, empty, error, and use by keyboard.",
			},
		},
		{
			Name:     "debug",
			Occasion: "reports a bug or a failing test",
			Summary:  "Find the cause of a fault and, with --intent fix, mend it",
			Packet:   "debug",
			Action:   "debug_fix",
			Effect:   ChangesNothing,
			Plan:     true,
			Observes: true,
			Steps: []string{
				"Reproduce the fault, and trace it to its cause.",
				"For a fix, add a test that fails without it, then make the smallest change that passes.",
			},
		},
		{
			Name:         "plan-phase",
			Occasion:     "wants a plan",
			Summary:      "Plan a phase's tasks and how each is checked",
			Packet:       "plan",
			Action:       "plan",
			Effect:       ChangesDocuments,
			Plan:         true,
			Verification: true,
			Steps: []string{
				"List the tasks in order, each with the files it touches and the check that proves it.",
				"Check the plan against the requirements.",
			},
		},
		{
			Name:     "execute-phase",
			Occasion: "wants something built or changed",
			Summary:  "Carry out planned work",
			Packet:   "execute",
			Action:   "execute",
			Effect:   ChangesCode,
			Plan:     true,
			Observes: true,
			Steps: []string{
				"Write or name the plan, and keep to it.",
				"Add tests with the code. Leave the existing tests as strong as they are.",
			},
		},
		{
			Name:         "code-review",
			Occasion:     "wants a review",
			Summary:      "Review code without changing it",
			Packet:       "review",
			Action:       "review",
			Effect:       ChangesNothing,
			Verification: true,
			Steps: []string{
				"Read the change for faults, risks and missing tests.",
				"Report each finding with its file and line, the gravest first.",
			},
		},
		{
			Name:         "verify-work",
			Occasion:     "wants work verified",
			Summary:      "Check finished work against its requirements",
			Packet:       "verify",
			Action:       "verify",
			Effect:       ChangesDocuments,
			Verification: true,
			Observes:     true,
			Steps: []string{
				"Try each requirement as its user would.",
				"Report what held, what did not, and what could not be tried.",
			},
		},
		{
			Name:         "complete-milestone",
			Occasion:     "closes a milestone",
			Summary:      "Close a milestone whose work is complete",
			Packet:       "complete",
			Action:       "complete_milestone",
			Effect:       ChangesDocuments,
			Verification: true,
			Steps: []string{
				"Confirm that each of the milestone's workflows is complete.",
				"Say what was delivered and which risks remain.",
			},
		},
		{
			Name:     LightKind,
			Occasion: "wants a document, a chore, a refactoring or a bump on record",
			Summary:  "Make a small change, with no plan",
			Packet:   "change",
			Action:   "execute",
			Effect:   ChangesCode,
			Steps: []string{
				"Make the change, and leave the existing tests as strong as they are.",
			},
		},
	}
}

// KindNamed looks a kind up.
func KindNamed(name string) (Kind, bool) {
	kinds := Kinds()
	if i := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i], true
	}
	return Kind{}, false
}

// DefaultIntent is the intent of a workflow that names none.
func (k Kind) DefaultIntent() string {
	if k.Name == "debug" {
		return DiagnoseOnly
	}
	return AsKind
}

// EffectOf returns what a workflow of this kind may change under an intent.
func (k Kind) EffectOf(intent string) Effect {
	switch intent {
	case Fix:
		return ChangesCode
	case DiagnoseOnly:
		return ChangesNothing
	}
	return k.Effect
}
