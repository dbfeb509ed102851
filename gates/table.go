package gates

import (
	"slices"
	"sync"
)

// table lists every gate, in the order in which a verdict shows them.
var table = sync.OnceValue(func() []definition {
	return []definition{
		contextGate(),
		codebaseGate(),
		docsGate(),
		graphGate(),
		privacyGate(),
		interactionPolicyGate(),
		authorizationGate(),
		acceptanceGate(),
		decisionsGate(),
		planGate(),
		implementationGate(),
		verificationGate(),
		evidenceGate(),
		writebackGate(),
		integrityGate(),
		policyGate(),
		scopeGate(),
		testsGate(),
		regressionGate(),
		requirementsGate(),
		coverageGate(),
		mutationGate(),
		shortcutsGate(),
		governedGate(),
		consentGate(),
	}
})

// definition is everything that zl knows about one gate.
type definition struct {
	id      string
	purpose string
	// rule judges a workflow or a bare change. It is nil for a gate that only a range has.
	rule func(*Facts) outcome
	// appliesToBare says whether a change outside any workflow is judged too. Nil means never.
	appliesToBare func(*Facts) bool
	// appliesIf leaves the gate out of a verdict to which it has nothing to say. Nil means that it always has.
	appliesIf func(*Facts) bool
	level     defaultLevel
	// takesNoLevel keeps a gate that only informs out of the settings.
	takesNoLevel bool
	waivable     bool
	urgency      urgency
	// bindsMigrated says that the gate can block even a workflow that was completed under Zhulong.
	bindsMigrated bool

	// overRange judges a whole branch. If it is nil, the rule judges the branch as one bare change,
	// provided that the gate applies to one.
	overRange func(definition, *Range) Gate
	// workflowOnly keeps a gate that applies to a bare change out of a range's verdict.
	workflowOnly bool
	// lastInRange shows the gate after the others in a range's verdict.
	lastInRange bool
	// taintsRange says that a workflow whose record fails this gate blocks its range, until the work is done again.
	taintsRange bool
}

// defaultLevel is how strict a gate is until the project's settings say otherwise.
type defaultLevel int

const (
	// advises is a risk at most, also in strict mode. A new gate starts here, so that an upgrade blocks nobody.
	advises defaultLevel = iota
	// warns is a risk, and blocks in strict mode.
	warns
	// blocks blocks on a failure, and in strict mode on a warning too.
	blocks
	// alwaysBlocks is blocks for a gate that the settings cannot lower.
	alwaysBlocks
)

// urgency orders the blocking gates: a damaged record before anything, work before its proof, and acceptance last.
type urgency int

const (
	urgencyIntegrity urgency = iota - 7
	urgencyAuthorization
	urgencyPolicy
	urgencyScope
	urgencyImplementation
	urgencyPlan
	urgencyVerification
	_ // the zero value, which most gates have
	urgencyEvidence
	urgencyWriteback
	urgencyAcceptance
)

func (d definition) hasSay(f *Facts) bool { return d.appliesIf == nil || d.appliesIf(f) }

func always(*Facts) bool { return true }

func lookUp(id string) (definition, bool) {
	i := slices.IndexFunc(table(), func(d definition) bool { return d.id == id })
	if i < 0 {
		return definition{}, false
	}
	return table()[i], true
}

// Purpose says in one sentence what a gate asks for.
func Purpose(id string) string {
	d, _ := lookUp(id)
	return d.purpose
}

// Waivable lists the gates that the user can waive.
func Waivable() []string {
	// Help and refusals have always named these first, in this order.
	ids := []string{"verification", "tests", "regression", "scope", "requirements"}
	for _, d := range table() {
		if d.waivable && !slices.Contains(ids, d.id) {
			ids = append(ids, d.id)
		}
	}
	return ids
}
