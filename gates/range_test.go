package gates

import (
	"testing"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

func completed(f *Facts) {
	f.Workflow.Status = workflow.Complete
	f.Workflow.Completion = &workflow.Completed{}
}

// rangeOf is a branch that holds one workflow. whole edits the facts of the branch as one change.
func rangeOf(recorded *Facts, whole ...factsEdit) *Range {
	return &Range{
		Base:      "main",
		Whole:     provenFix(append(whole, withoutWorkflow)...),
		Workflows: []Judged{{Facts: recorded, Verdict: Evaluate(recorded)}},
	}
}

func TestReviewOfARange(t *testing.T) {
	unaccepted := func(f *Facts) { f.Workflow.Acceptances = nil }
	red := func(f *Facts) { f.Checks[0].Runs[0].Failures = []evidence.Failure{{ID: "TestB"}} }
	loosened := func(f *Facts) { f.Drift = []policy.Difference{{Path: "checks.test", Loosens: true}} }
	rewritten := func(f *Facts) { f.Breaks = []planning.Break{{}} }
	bent := withChanges(changeOf("TestFee", evidence.Removed, "gone"))
	edited := func(r *Range, edit func(*Range)) *Range {
		edit(r)
		return r
	}
	stray := func(r *Range) { r.Ungoverned = []string{"b.go"} }
	rerun := func(r *Range) { r.Rerun = true }
	redone := func(r *Range) { r.Workflows[0].Redone = true }
	signed := func(r *Range) { r.SignedLock = true }

	for name, test := range map[string]struct {
		gate   string
		want   State
		branch *Range
	}{
		"proven":                        {"verification", Pass, rangeOf(provenFix(completed))},
		"unfinished":                    {"context", Fail, rangeOf(provenFix())},
		"never accepted":                {"acceptance", Fail, rangeOf(provenFix(completed, unaccepted))},
		"never accepted, but redone":    {"acceptance", Pass, edited(rangeOf(provenFix(completed, unaccepted)), redone)},
		"red in the end":                {"verification", Fail, rangeOf(provenFix(completed), red)},
		"a record was rewritten":        {"integrity", Fail, rangeOf(provenFix(completed), rewritten)},
		"looser than the base":          {"policy", Fail, rangeOf(provenFix(completed), loosened)},
		"looser, with a signed lock":    {"policy", Pass, edited(rangeOf(provenFix(completed), loosened), signed)},
		"a stray file":                  {"governed", Risk, edited(rangeOf(provenFix(completed)), stray)},
		"a stray file, where it blocks": {"governed", Fail, edited(rangeOf(provenFix(completed), withLevel("governed", "block")), stray)},
		"a fresh replay disagrees":      {"tests", Fail, edited(rangeOf(provenFix(completed), bent), rerun)},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := Review(test.branch)
			gate := verdict.Gate(test.gate)
			if gate.State != test.want {
				t.Errorf("got %+v, want %s", gate, test.want)
			}
			if verdict.Eligible() != (test.want != Fail) {
				t.Errorf("blocking: %+v", verdict.Blocking())
			}
			if gate.Blocking && gate.Next == "" {
				t.Error("it blocks and names no next step")
			}
		})
	}
}
