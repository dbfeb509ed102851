package gates

import (
	"testing"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

type factsEdit = func(*Facts)

func assertedYes() workflow.Consent { return workflow.Consent{Strength: workflow.Asserted} }

// provenFix is a fix that no gate objects to, after the given edits.
func provenFix(edits ...factsEdit) *Facts {
	record := &workflow.State{
		ID:             "w",
		Status:         workflow.Running,
		DeclaredChecks: true,
		Records:        []workflow.Recorded{{}},
		Started:        workflow.Started{Kind: "debug", Intent: workflow.Fix, Authorization: new(assertedYes())},
		Acceptances:    []workflow.Accepted{{Change: "now", Consent: assertedYes()}},
	}
	settings := planning.Policy{Gates: map[string]string{}, Workflow: planning.Autonomy{RequireExplicitUserIntent: true}}
	check := Check{
		Name:     "test",
		Due:      true,
		HasTests: true,
		Runs:     []evidence.Run{{}},
		Replays:  map[evidence.ReplayKind]evidence.Replay{evidence.NewTests: {Failures: []evidence.Failure{{ID: "TestA"}}}},
	}
	f := &Facts{
		Workflow:     record,
		Intent:       workflow.Fix,
		Surveyed:     true,
		HasDocuments: true,
		HasEvidence:  true,
		ChangeDigest: "now",
		Policy:       policy.Snapshot{Policy: settings},
		Change:       []Changed{{Change: git.Change{Path: "a.go", New: "1"}}},
		Checks:       []Check{check},
	}
	for _, edit := range edits {
		edit(f)
	}
	return f
}

func strictMode(f *Facts) { f.Policy.Strict = true }

func withLevel(gate, level string) factsEdit { return func(f *Facts) { f.Policy.Gates[gate] = level } }

func withMinimum(strength string) factsEdit {
	return func(f *Facts) { f.Policy.Consent.Minimum = strength }
}

func withOldTests(replay evidence.Replay) factsEdit {
	return func(f *Facts) {
		f.Checks[0].TouchesTests = true
		f.Checks[0].Replays[evidence.OldTests] = replay
	}
}

func TestLevelsStrictnessAndWaivers(t *testing.T) {
	red := func(f *Facts) { f.Checks[0].Runs[0].Failures = []evidence.Failure{{ID: "TestB"}} }
	unnoticed := func(f *Facts) { f.Checks[0].Replays[evidence.NewTests] = evidence.Replay{} }
	waive := func(key string) factsEdit {
		return func(f *Facts) {
			f.Waivers = []workflow.Waived{{Gate: "verification", Findings: []string{key}, Consent: assertedYes()}}
		}
	}
	inconclusive := withOldTests(evidence.Replay{Inconclusive: "why"})
	dropped := withOldTests(evidence.Replay{Dropped: []evidence.Failure{{ID: "TestOld"}}})
	noDocuments := func(f *Facts) { f.HasDocuments = false }
	notSurveyed := func(f *Facts) { f.Surveyed = false }
	abandoned := func(f *Facts) { f.Workflow.Status = workflow.Dropped }

	tests := map[string]struct {
		gate  string
		want  State
		facts *Facts
	}{
		"proven":                       {"verification", Pass, provenFix(strictMode)},
		"red":                          {"verification", Fail, provenFix(red)},
		"red, set to warn":             {"verification", Risk, provenFix(red, withLevel("verification", "warn"))},
		"strict overrules warn":        {"verification", Fail, provenFix(red, withLevel("verification", "warn"), strictMode)},
		"off stays off":                {"verification", Risk, provenFix(red, withLevel("verification", "off"), strictMode)},
		"waived":                       {"verification", Risk, provenFix(red, waive("test: TestB"), strictMode)},
		"waived for another finding":   {"verification", Fail, provenFix(red, waive("test: TestC"))},
		"waived too weakly":            {"verification", Fail, provenFix(red, waive("test: TestB"), withMinimum("quoted"))},
		"no regression test":           {"regression", Risk, provenFix(unnoticed)},
		"no regression test, strict":   {"regression", Fail, provenFix(unnoticed, strictMode)},
		"no regression test, required": {"regression", Fail, provenFix(unnoticed, withLevel("regression", "block"))},
		"inconclusive":                 {"tests", Risk, provenFix(inconclusive)},
		"inconclusive, strict":         {"tests", Fail, provenFix(inconclusive, strictMode)},
		"removed harmlessly, strict":   {"tests", Risk, provenFix(dropped, strictMode)},
		"no documents, strict":         {"docs", Fail, provenFix(noDocuments, strictMode)},
		"not surveyed":                 {"codebase", Fail, provenFix(notSurveyed)},
		"abandoned":                    {"context", Fail, provenFix(abandoned)},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			verdict := Evaluate(test.facts)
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

func TestANewGateBlocksOnlyWhereTheProjectSaysSo(t *testing.T) {
	newGate := definition{id: "new"}
	if newGate.settle(provenFix(strictMode), found(failed, "bad")).Blocking {
		t.Error("it blocks in strict mode")
	}
	if !newGate.settle(provenFix(withLevel("new", "block")), found(warning, "bad")).Blocking {
		t.Error("it does not block at the level block")
	}
}

func TestJudgeGivesNothingForAnUnknownGate(t *testing.T) {
	if gate := Judge(provenFix(), "unheard-of"); gate.ID != "" {
		t.Errorf("got %+v", gate)
	}
}
