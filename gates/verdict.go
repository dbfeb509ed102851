package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zl/zl/evidence"
)

// State is what a gate says.
type State string

// The states of a gate.
const (
	Pass  State = "PASS"
	Fail  State = "FAIL"
	Risk  State = "WAIVED_WITH_RISK"
	Stale State = "STALE_NEEDS_REFRESH"
)

// Finding is one thing that a gate objects to or remarks on.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// EndLine is set for a finding about several lines.
	EndLine int    `json:"endLine,omitempty"`
	Message string `json:"message"`
	Diff    string `json:"diff,omitempty"`
	// Key names the finding in a waiver. It is empty for a remark.
	Key    string `json:"key,omitempty"`
	Waived bool   `json:"waived,omitempty"`
	// Rule names the kind of shortcut.
	Rule string `json:"rule,omitempty"`

	// Kind says what the change did to Test, and Explanation why that is its kind. Only the tests gate sets these.
	Kind        evidence.ChangeKind `json:"kind,omitempty"`
	Test        string              `json:"test,omitempty"`
	Explanation string              `json:"explanation,omitempty"`
	// Was and Now are the old and the new expected value, where the edit shows them.
	Was string `json:"was,omitempty"`
	Now string `json:"now,omitempty"`
	// Edit is a digest of the kind and of the edit to the test. Consent to the finding holds while it is the same.
	Edit string `json:"edit,omitempty"`
}

// Place is the finding's file, with its line if it has one.
func (f Finding) Place() string {
	if f.EndLine > f.Line {
		return fmt.Sprintf("%s:%d-%d", f.Path, f.Line, f.EndLine)
	}
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}

// Explained is the finding's message, with its kind and the reason for that if it has one.
func (f Finding) Explained() string {
	if f.Kind == "" {
		return f.Message
	}
	return fmt.Sprintf("%s (%s: %s)", f.Message, f.Kind, f.Explanation)
}

// Gate is one gate's verdict.
type Gate struct {
	ID       string `json:"id"`
	State    State  `json:"state"`
	Blocking bool   `json:"blocking"`
	Detail   string `json:"detail"`
	// Next is the step that would clear the gate, written for an agent.
	Next     string    `json:"next"`
	Findings []Finding `json:"findings"`
	// NeedsUser says that only the user can clear the gate.
	NeedsUser bool `json:"needsUser,omitempty"`
	// Deferred says that a grant put the gate's findings off until the user is back.
	Deferred bool `json:"deferred,omitempty"`

	step     step
	unjudged bool
}

// Open returns the findings that a waiver could cover and none does.
func (g Gate) Open() []Finding { return stillOpen(g.Findings) }

// WasJudged is false for a gate that passes only because it is not required, or had nothing to look at.
func (g Gate) WasJudged() bool { return !g.unjudged }

// NextForUser is Next as the user should read it.
func (g Gate) NextForUser() string { return cmp.Or(g.step.forUser(), g.Next) }

// NextWithoutConsent is the part of Next that an agent can do by itself.
func (g Gate) NextWithoutConsent() string { return cmp.Or(g.step.ownWork().forAgent(), g.Next) }

// OffersWaiver reports whether Next names a waiver as a way to clear the gate.
func (g Gate) OffersWaiver() bool { return g.step.consent.kind == waiving }

// AwaitsAcceptance reports whether the user's acceptance of the result, with its changed tests, would clear the gate.
func (g Gate) AwaitsAcceptance() bool {
	return g.ID == "acceptance" || g.step.consent.kind == accepting
}

// AwaitsCheck reports whether the gate lacks only what the next zl check would find out.
func (g Gate) AwaitsCheck() bool { return g.step.work == runCheck }

// HasNothingToGoBy reports whether a gate that only advises could not judge, which is no risk of this very change.
func (g Gate) HasNothingToGoBy() bool {
	d, known := lookUp(g.ID)
	return known && d.level == advises && d.waivable && g.State == Risk && len(g.Findings) == 0
}

// Advice is the work that would clear a gate which only advises. Nothing else tells an agent of it, since the gate does not block.
func (g Gate) Advice() string {
	d, known := lookUp(g.ID)
	if !known || d.level != advises || g.Blocking || len(g.Open()) == 0 {
		return ""
	}
	return g.step.work
}

func (g Gate) withStep(next step) Gate {
	g.step = next
	g.Next = next.forAgent()
	return g
}

// Verdict is the gates in order.
type Verdict []Gate

// Blocking returns the gates that block, leaving out the named ones.
func (v Verdict) Blocking(except ...string) Verdict {
	return slices.DeleteFunc(slices.Clone(v), func(g Gate) bool { return !g.Blocking || slices.Contains(except, g.ID) })
}

// Eligible reports whether nothing blocks.
func (v Verdict) Eligible() bool { return len(v.Blocking()) == 0 }

// Gate returns one gate, or the zero Gate if it was not judged.
func (v Verdict) Gate(id string) Gate {
	i := slices.IndexFunc(v, func(g Gate) bool { return g.ID == id })
	if i < 0 {
		return Gate{}
	}
	return v[i]
}

// Next returns the blocking gate to turn to first.
func (v Verdict) Next() (Gate, bool) {
	blocking := v.Pressing()
	if len(blocking) == 0 {
		return Gate{}, false
	}
	return blocking[0], true
}

// Pressing returns the blocking gates in the order in which to turn to them: a
// damaged record before anything, work before its proof, and acceptance last.
func (v Verdict) Pressing() Verdict {
	urgencyOf := func(g Gate) urgency {
		if g.AwaitsAcceptance() {
			return urgencyAcceptance
		}
		d, _ := lookUp(g.ID) // a gate of the caller's own has the usual urgency
		return d.urgency
	}
	blocking := v.Blocking()
	slices.SortStableFunc(blocking, func(a, b Gate) int { return cmp.Compare(urgencyOf(a), urgencyOf(b)) })
	return blocking
}

// FallsShort reports whether a workflow's record blocks a range.
func (v Verdict) FallsShort() bool {
	return slices.ContainsFunc(table(), func(d definition) bool { return d.taintsRange && v.Gate(d.id).Blocking })
}
