package gates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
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
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Diff    string `json:"diff,omitempty"`
	// Key names the finding in a waiver. It is empty for a remark.
	Key    string `json:"key,omitempty"`
	Waived bool   `json:"waived,omitempty"`
}

// Gate is one gate's verdict.
type Gate struct {
	ID       string    `json:"id"`
	State    State     `json:"state"`
	Blocking bool      `json:"blocking"`
	Detail   string    `json:"detail"`
	Next     string    `json:"next"`
	Findings []Finding `json:"findings"`
	// NeedsUser says that only the user can clear the gate.
	NeedsUser bool `json:"needsUser,omitempty"`
	// Deferred says that a grant put the gate's findings off until the user is back.
	Deferred bool `json:"deferred,omitempty"`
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
	if i := slices.IndexFunc(v, func(g Gate) bool { return g.ID == id }); i >= 0 {
		return v[i]
	}
	return Gate{}
}

// Next returns the blocking gate to turn to first.
func (v Verdict) Next() (Gate, bool) {
	if blocking := v.Pressing(); len(blocking) > 0 {
		return blocking[0], true
	}
	return Gate{}, false
}

// Pressing returns the blocking gates in the order in which to turn to them: a
// damaged record before anything, work before its proof, and acceptance last.
func (v Verdict) Pressing() Verdict {
	order := []string{"integrity", "authorization", "policy", "scope", "implementation", "plan", "verification", "", "evidence", "writeback", "acceptance"}
	rank := func(g Gate) int {
		if i := slices.Index(order, g.ID); i >= 0 {
			return i
		}
		return slices.Index(order, "")
	}
	return slices.SortedStableFunc(slices.Values(v.Blocking()), func(a, b Gate) int { return rank(a) - rank(b) })
}

// Open returns the findings that a waiver could cover and none does.
func (g Gate) Open() []Finding {
	return slices.DeleteFunc(slices.Clone(g.Findings), func(f Finding) bool { return f.Key == "" || f.Waived })
}

// Waivable lists the gates that the user can waive.
func Waivable() []string {
	return []string{"verification", "tests", "regression", "scope", "requirements", "policy"}
}

type severity int

const (
	passed  severity = iota
	remark           // a risk that never blocks
	warning          // a risk that blocks when strict
	failed
)

// outcome is what a rule found, before the project's levels and the user's waivers are applied.
type outcome struct {
	severity  severity
	detail    string
	next      string
	findings  []Finding
	needsUser bool
	deferred  bool
	stale     bool
}

func found(s severity, format string, args ...any) outcome {
	return outcome{severity: s, detail: fmt.Sprintf(format, args...)}
}

func (o outcome) then(next string) outcome {
	o.next = next
	return o
}

func (o outcome) askUser(command string) outcome {
	o.next, o.needsUser = "ask the user; if they agree: "+command, true
	return o
}

func (o outcome) with(findings ...Finding) outcome {
	o.findings = append(o.findings, findings...)
	return o
}

const userWords = `--source user-message --request "THEIR WORDS"`

func waiver(gate string) string { return "zl workflow waive " + gate + ` --reason "WHY" ` + userWords }

// ForUser rewords a next step, which is written for an agent, for the user to read.
func ForUser(next string) string {
	if strings.Contains(next, "zl workflow accept "+userWords) {
		return "zl workflow complete"
	}
	return strings.NewReplacer(" "+userWords, "", "ask the user; if they agree: ", "", "if the user agrees: ", "if you mean it: ").Replace(next)
}

type rule struct {
	id    string
	judge func(*Facts) outcome
	// bare says that the gate also applies to a change outside any workflow.
	bare bool
}

func rules() []rule {
	return []rule{
		{"context", context, false}, {"codebase", codebase, false}, {"docs", docs, false}, {"graph", graph, false},
		{"privacy", privacy, false}, {"interaction-policy", interactionPolicy, false},
		{"authorization", authorization, false}, {"acceptance", acceptance, false}, {"decisions", decisions, false},
		{"plan", plan, false}, {"implementation", implementation, true}, {"verification", verification, true},
		{"evidence", evidenceRecord, false}, {"writeback", writeback, false},
		{"integrity", integrity, false}, {"policy", policyDrift, false}, {"scope", scope, true},
		{"tests", tests, true}, {"regression", regression, true}, {"requirements", requirements, false},
	}
}

// Evaluate judges the facts.
func Evaluate(f *Facts) Verdict {
	var verdict Verdict
	for _, r := range rules() {
		if f.Workflow != nil || r.bare || r.id == "policy" && len(f.Drift) > 0 {
			verdict = append(verdict, settle(f, r.id, r.judge(f)))
		}
	}
	return verdict
}

// Judge evaluates one gate.
func Judge(f *Facts, id string) Gate {
	all := rules()
	return settle(f, id, all[slices.IndexFunc(all, func(r rule) bool { return r.id == id })].judge(f))
}

func settle(f *Facts, id string, o outcome) Gate {
	g := Gate{ID: id, State: Pass, Detail: text.Line(o.detail), Findings: append([]Finding{}, o.findings...)}
	for i := range g.Findings {
		g.Findings[i].Message = text.Line(g.Findings[i].Message)
	}
	if o.severity == passed {
		return g
	}
	g.State, g.Next = Risk, o.next
	// Nothing can be added to what Zhulong completed. Its checks can still be run, and a demand for stronger consent stands.
	if f.Workflow != nil && f.Workflow.Claimed() && workflow.Asserted.Meets(f.minimum()) && !slices.Contains([]string{"verification", "integrity", "policy", "privacy", "docs"}, id) {
		g.Detail, g.Next = "completed under Zhulong; "+g.Detail, ""
		return g
	}
	level, customised := f.Policy.Gates[id]
	if by := waive(f, &g); by != nil {
		g.Detail = text.Line(fmt.Sprintf("waived by the user (%s): %s; %s", by.Consent.Strength, by.Reason, g.Detail))
		g.Next = ""
		return g
	}
	switch {
	case level == "off":
		g.Detail, g.Next = "turned off in the settings; "+g.Detail, ""
	case o.deferred:
		g.Detail, g.Deferred = "left for the user to review; "+g.Detail, true
	case o.severity == failed:
		g.Blocking = f.Policy.Strict || !customised || level == "block"
	case o.severity == warning:
		g.Blocking = f.Policy.Strict || customised && level == "block"
	}
	if g.Blocking {
		g.State, g.NeedsUser = Fail, o.needsUser
	}
	if o.stale && level != "off" {
		g.State = Stale
	}
	if f.Workflow == nil { // there is no record in which to waive
		g.Next, _, _ = strings.Cut(g.Next, orWaive)
	}
	return g
}

const orWaive = "; or, if the user agrees: "

// waive marks the findings that the user has waived, and returns a waiver if that leaves none.
func waive(f *Facts, g *Gate) *workflow.Waived {
	if !slices.Contains(Waivable(), g.ID) {
		return nil
	}
	var last *workflow.Waived
	for _, w := range f.Waivers {
		if w.Gate != g.ID || !w.Consent.Strength.Meets(f.minimum()) {
			continue
		}
		covers := make(map[string]bool, len(w.Findings))
		for _, key := range w.Findings {
			covers[key] = true
		}
		for i, finding := range g.Findings {
			if finding.Key != "" && covers[finding.Key] {
				g.Findings[i].Waived, last = true, &w
			}
		}
	}
	if len(g.Open()) > 0 {
		return nil
	}
	return last
}
