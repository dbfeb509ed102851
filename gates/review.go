package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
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

func (w Judged) counts() bool {
	return w.Facts.Workflow.Status == workflow.Complete && !w.Redone && !w.Facts.Workflow.Claimed()
}

// FallsShort reports whether a workflow's record blocks a range.
func (v Verdict) FallsShort() bool {
	return slices.ContainsFunc([]string{"authorization", "acceptance", "decisions", "integrity", "scope", "tests", "regression"},
		func(id string) bool { return v.Gate(id).Blocking })
}

// govern is the command that starts a workflow which answers for the whole range.
func (r *Range) govern() string { return `zl execute-phase "REQUEST" --base ` + r.Base }

// Review judges a range.
func Review(r *Range) Verdict {
	f := r.Whole
	verdict := Verdict{
		settle(f, "context", r.finished()), settle(f, "privacy", privacy(f)),
		r.recorded("authorization"), r.recorded("acceptance"), r.recorded("decisions"), Judge(f, "verification"),
		worse(r.recorded("integrity"), Judge(f, "integrity")), settle(f, "policy", r.policy()), worse(r.recorded("scope"), Judge(f, "scope")),
		r.recorded("tests"), r.recorded("regression"), r.recorded("requirements"), settle(f, "docs", r.cited()),
		settle(f, "governed", r.governed()), settle(f, "consent", r.consent()),
	}
	for i, gate := range verdict {
		switch {
		case r.Rerun && (gate.ID == "tests" || gate.ID == "regression" && f.Intent == workflow.Fix):
			verdict[i] = r.replayed(gate.ID)
		case gate.ID == "verification" && gate.Blocking && len(r.behind()) > 0:
			verdict[i].Next = fmt.Sprintf("merge %s or rebase on it: it has added or changed the check %s since the branch left it", r.Base, text.Some(r.behind()))
		case !r.Rerun && gate.ID == "verification" && gate.Blocking:
			verdict[i].Next = "run the checks here, by adding --rerun"
		}
		r.explainLapses(&verdict[i])
	}
	return verdict
}

// cited asks whether text that the range's workflows cite was changed outside a workflow.
func (r *Range) cited() outcome {
	if len(r.Whole.Citations) == 0 {
		return found(passed, "no cited document has changed outside a workflow")
	}
	return docs(r.Whole).then("check the work against the new text, in: " + r.govern())
}

// replayed judges a gate by fresh replays. A range has no record to waive in, so the way to a waiver is a new workflow.
func (r *Range) replayed(id string) Gate {
	g := Judge(r.Whole, id)
	if g.Blocking && len(g.Open()) > 0 && g.Next != "zl check" {
		g.Next += "; or, if it is meant: " + r.govern() + ", and if the user agrees: " + waiver(id)
	}
	return g
}

// behind names the failing checks that the branch knows only in an older form, or not at all.
func (r *Range) behind() (names []string) {
	for _, check := range r.Whole.Checks {
		if run, ran := check.Latest(); ran && !run.OK() && slices.Contains(r.NewerChecks, check.Name) {
			names = append(names, check.Name)
		}
	}
	return names
}

func (r *Range) explainLapses(g *Gate) {
	for _, lapse := range r.Lapsed {
		if lapse.Gate == g.ID && g.Blocking {
			message := text.Line("the waiver in " + lapse.Workflow + " does not cover the change to " + text.Some(lapse.Files))
			g.Detail, g.Findings = g.Detail+"; "+message, append(g.Findings, Finding{Message: message})
		}
	}
}

func worse(a, b Gate) Gate {
	rank := func(g Gate) int { return slices.Index([]State{Pass, Risk, Fail}, g.State) }
	if rank(b) > rank(a) {
		return b
	}
	return a
}

// recorded gathers one gate from the workflows that it applies to.
func (r *Range) recorded(id string) Gate {
	all := Gate{ID: id, State: Pass, Findings: []Finding{}}
	n := 0
	for _, w := range r.Workflows {
		gate := w.Verdict.Gate(id)
		if !w.counts() && id != "integrity" {
			continue
		}
		n++
		findings := append(all.Findings, gate.Findings...)
		gate.Detail = w.Facts.Workflow.ID + ": " + gate.Detail
		if gate.State != Pass && len(gate.Findings) == 0 {
			findings = append(findings, Finding{Message: gate.Detail})
		}
		if gate.Blocking && id != "integrity" && id != "tests" {
			gate.Next = "do the work again in a workflow that meets the base's policy: " + r.govern()
		} else if gate.Blocking && id == "tests" {
			gate.Next = "ask the user; if they agree: zl workflow waive tests --id " + w.Facts.Workflow.ID + ` --reason "WHY" ` + userWords
		}
		all = worse(all, gate)
		all.Findings = findings
	}
	if all.State == Pass {
		all.Detail = "as recorded by " + text.Count(n, "workflow")
	}
	return all
}

func (r *Range) finished() outcome {
	var open []Finding
	var first string
	for _, w := range r.Workflows {
		state := w.Facts.Workflow
		carriedOn := slices.ContainsFunc(r.Workflows, func(heir Judged) bool { return heir.Facts.Workflow.Inherits == state.ID })
		// One that came from Zhulong and has not been taken up is no part of this branch's work.
		if untouched := state.Migrated && state.Seen == nil; !state.Ended() && !carriedOn && !untouched {
			first = cmp.Or(first, state.ID)
			open = append(open, Finding{Path: state.Dir() + "/events.jsonl", Line: 1, Message: fmt.Sprintf("workflow %s is %s", state.ID, state.Status)})
		}
	}
	if len(open) > 0 {
		return found(failed, "%s", summarise(open)).with(open...).then("complete or abandon it, and commit its record: zl workflow switch " + first)
	}
	return found(passed, "%s since %s, none unfinished", text.Count(len(r.Workflows), "workflow"), r.Base)
}

func (r *Range) policy() outcome {
	var changes []Finding
	loosens, verb := false, "tightens"
	for _, d := range r.Whole.Drift {
		if d.Path == "signers" && d.Before == "" { // the first signers can only come in unsigned
			d.Loosens, verb = false, "adds the first signers to"
		}
		changes, loosens = append(changes, Finding{Message: d.String()}), loosens || d.Loosens
	}
	switch {
	case r.NoPolicy:
		return found(remark, "%s has no policy, so the branch is judged by its own", r.Base)
	case len(changes) == 0:
		return found(passed, "as at %s", r.Base)
	case r.SignedLock:
		return found(passed, "changed, with a lock that an allowed signer signed").with(changes...)
	case loosens:
		next := "undo that change, or have one of the base's allowed signers run: zl policy lock --sign"
		if r.NoSigners {
			next = "undo that change; or, since " + r.Base + " has no allowed signers, first have a maintainer merge the policy change, or a signer's key in " + policy.SignersFile
		}
		return found(failed, "the branch loosens the policy: %s", summarise(changes)).with(changes...).then(next)
	}
	return found(remark, "the branch %s the policy, which applies once it is merged: %s", verb, summarise(changes)).with(changes...)
}

func (r *Range) governed() outcome {
	if len(r.Ungoverned) == 0 {
		return found(passed, "a completed workflow accounts for each changed file")
	}
	o := found(warning, "no workflow accounts for %s", text.Some(r.Ungoverned)).then("govern it: " + r.govern())
	for _, name := range r.Ungoverned {
		o = o.with(Finding{Path: name, Message: "no completed workflow accounts for this change"})
	}
	return o
}

// consent lists what rests on the record alone. Another machine can verify only a signature.
func (r *Range) consent() outcome {
	var unverified []Finding
	for _, w := range r.Workflows {
		state := w.Facts.Workflow
		given := state.Consents()
		if w.Facts.Grant != nil {
			given = append(given, workflow.Given{What: "Granted " + w.Facts.Grant.ID, Consent: w.Facts.Grant.Consent})
		}
		for _, g := range given {
			if g.Strength != workflow.Signed && w.counts() {
				unverified = append(unverified, Finding{Message: fmt.Sprintf("%s: %s: %s", state.ID, g.What, g.Consent)})
			}
		}
	}
	switch {
	case r.NoSigners && r.WantsSigned:
		return found(remark, "%s has no allowed signers, so signatures cannot be required", r.Base).with(unverified...)
	case len(unverified) > 0:
		return found(remark, "%s cannot be verified here", text.Count(len(unverified), "consent")).with(unverified...)
	}
	return found(passed, "nothing rests on unverified consent")
}
