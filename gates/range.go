package gates

import (
	"slices"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Range is what is known of a branch, from its merge base on.
type Range struct {
	// Whole holds the facts of the range as one bare change, under the base's policy.
	Whole     *Facts
	Base      string
	Workflows []Judged
	// Rerun says that the runs and replays in Whole were made just now.
	Rerun bool
	// NoPolicy and NoSigners say what the base lacks. SignedLock says that a signer has agreed to the branch's policy.
	NoPolicy, NoSigners, SignedLock bool
	// WantsSigned says that the base's policy or a flag asks for signed consent.
	WantsSigned bool
	// NewerChecks names the checks that the base has added or changed since the branch left it.
	NewerChecks []string
	// Ungoverned lists the changed files that no completed workflow accounts for.
	Ungoverned []string
	// Lapsed lists the waivers that were taken out of Whole, in full or in part.
	Lapsed []Lapse
}

// Lapse is a waiver, with the changed files that it was not given for.
type Lapse struct {
	Workflow, Gate string
	Files          []string
}

// Judged is one workflow of a range.
type Judged struct {
	Facts   *Facts
	Verdict Verdict
	// Redone says that workflows which meet the base's terms account for all that this one changed.
	Redone bool
}

// counts reports whether the range rests on the workflow.
func (w Judged) counts() bool {
	return w.Facts.Workflow.Status == workflow.Complete && !w.Redone && !w.Facts.Workflow.Claimed()
}

// Review judges a range.
func Review(r *Range) Verdict {
	var first, last Verdict
	for _, d := range table() {
		gate, applies := d.review(r)
		switch {
		case !applies:
		case d.lastInRange:
			last = append(last, gate)
		default:
			first = append(first, gate)
		}
	}
	return append(first, last...)
}

func (d definition) review(r *Range) (gate Gate, applies bool) {
	switch {
	case !d.hasSay(r.Whole):
	case d.overRange != nil:
		return r.explainLapses(d.overRange(d, r)), true
	case d.appliesTo(r.Whole) && !d.workflowOnly:
		return r.explainLapses(onWholeChange(d, r)), true
	}
	return Gate{}, false
}

// startCommand starts a workflow that answers for the whole range.
func (r *Range) startCommand() string { return `zl execute-phase "REQUEST" --base ` + r.Base }

func (r *Range) explainLapses(g Gate) Gate {
	for _, lapse := range r.Lapsed {
		if lapse.Gate != g.ID || !g.Blocking {
			continue
		}
		message := text.Line("the waiver in " + lapse.Workflow + " does not cover the change to " + text.Some(lapse.Files))
		g.Detail += "; " + message
		g.Findings = append(g.Findings, Finding{Message: message})
	}
	return g
}

// The functions below are the meanings that a gate can have over a range.

// byRangeRule judges the range by a rule of its own.
func byRangeRule(rule func(*Range) outcome) func(definition, *Range) Gate {
	return func(d definition, r *Range) Gate { return d.settle(r.Whole, rule(r)) }
}

// onWholeChange applies the gate's rule to the range as one change.
func onWholeChange(d definition, r *Range) Gate { return d.settle(r.Whole, d.rule(r.Whole)) }

// asRecorded takes the worst of what the range's workflows recorded. The way out is to do the work again.
func asRecorded(d definition, r *Range) Gate {
	return r.worstRecorded(d.id, Judged.counts, func(Judged) step { return r.redo() })
}

func (r *Range) redo() step {
	return step{work: "do the work again in a workflow that meets the base's policy: " + r.startCommand()}
}

// onFreshReplays judges the whole change by replays that were made just now.
// A range has no record to waive in, so the way to a waiver is a new workflow.
func onFreshReplays(d definition, r *Range) Gate {
	o := d.rule(r.Whole)
	g := d.settle(r.Whole, o)
	if !g.Blocking || len(g.Open()) == 0 || o.next.consent.kind == noConsent {
		return g
	}
	o.next.consent.route = r.Whole.routeFor(o.next.consent.kind)
	o.next.consent.inWorkflow = r.startCommand()
	return g.withStep(o.next)
}

// worstRecorded merges one gate of the workflows that include picks. remedy gives the step for a workflow that blocks.
func (r *Range) worstRecorded(id string, include func(Judged) bool, remedy func(Judged) step) Gate {
	worst := Gate{ID: id, State: Pass}
	findings := []Finding{}
	included, judged := 0, 0
	for _, w := range r.Workflows {
		if !include(w) {
			continue
		}
		included++
		gate := w.Verdict.Gate(id)
		if gate.ID != "" && gate.WasJudged() {
			judged++
		}
		gate.Detail = w.Facts.Workflow.ID + ": " + gate.Detail
		findings = append(findings, gate.Findings...)
		if gate.State != Pass && len(gate.Findings) == 0 {
			findings = append(findings, Finding{Message: gate.Detail})
		}
		if gate.Blocking {
			gate = gate.withStep(remedy(w))
		}
		worst = worse(worst, gate)
	}
	worst.Findings = findings
	if worst.State == Pass {
		worst.Detail = "as recorded by " + text.Count(included, "workflow")
		worst.unjudged = judged == 0
	}
	return worst
}

// worse returns the gate with the worse state, or a if they are equal.
func worse(a, b Gate) Gate {
	bestToWorst := []State{Pass, Risk, Fail}
	if slices.Index(bestToWorst, b.State) > slices.Index(bestToWorst, a.State) {
		return b
	}
	return a
}
