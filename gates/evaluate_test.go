package gates

import (
	"testing"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// provenFix is a fix that no gate objects to.
func provenFix() *Facts {
	yes := workflow.Consent{Strength: workflow.Asserted}
	w := &workflow.State{ID: "w", Status: workflow.Running, DeclaredChecks: true, Records: []workflow.Recorded{{}},
		Started: workflow.Started{Kind: "debug", Intent: workflow.Fix, Authorization: &yes}, Acceptances: []workflow.Accepted{{Change: "now", Consent: yes}}}
	return &Facts{Workflow: w, Intent: workflow.Fix, Surveyed: true, HasDocuments: true, HasEvidence: true, ChangeDigest: "now",
		Policy: policy.Snapshot{Policy: planning.Policy{Gates: map[string]string{}, Workflow: planning.Autonomy{RequireExplicitUserIntent: true}}},
		Change: []Changed{{Change: git.Change{Path: "a.go", New: "1"}}},
		Checks: []Check{{Name: "test", Due: true, HasTests: true, Runs: []evidence.Run{{}},
			Replays: map[evidence.ReplayKind]evidence.Replay{evidence.NewTests: {Failures: []evidence.Failure{{ID: "TestA"}}}}}}}
}

func TestLevelsStrictnessAndWaivers(t *testing.T) {
	type edit = func(*Facts)
	red := func(f *Facts) { f.Checks[0].Runs[0].Failures = []evidence.Failure{{ID: "TestB"}} }
	unnoticed := func(f *Facts) { f.Checks[0].Replays[evidence.NewTests] = evidence.Replay{} }
	strict := func(f *Facts) { f.Policy.Strict = true }
	level := func(gate, level string) edit { return func(f *Facts) { f.Policy.Gates[gate] = level } }
	waive := func(key string) edit {
		return func(f *Facts) {
			f.Waivers = []workflow.Waived{{Gate: "verification", Findings: []string{key}, Consent: workflow.Consent{Strength: workflow.Asserted}}}
		}
	}
	oldTests := func(replay evidence.Replay) edit {
		return func(f *Facts) { f.Checks[0].TouchesTests, f.Checks[0].Replays[evidence.OldTests] = true, replay }
	}
	for name, test := range map[string]struct {
		gate  string
		want  State
		edits []edit
	}{
		"proven":                       {"verification", Pass, []edit{strict}},
		"red":                          {"verification", Fail, []edit{red}},
		"red, set to warn":             {"verification", Risk, []edit{red, level("verification", "warn")}},
		"strict overrules warn":        {"verification", Fail, []edit{red, level("verification", "warn"), strict}},
		"off stays off":                {"verification", Risk, []edit{red, level("verification", "off"), strict}},
		"waived":                       {"verification", Risk, []edit{red, waive("test: TestB"), strict}},
		"waived for another finding":   {"verification", Fail, []edit{red, waive("test: TestC")}},
		"waived too weakly":            {"verification", Fail, []edit{red, waive("test: TestB"), func(f *Facts) { f.Policy.Consent.Minimum = "quoted" }}},
		"no regression test":           {"regression", Risk, []edit{unnoticed}},
		"no regression test, strict":   {"regression", Fail, []edit{unnoticed, strict}},
		"no regression test, required": {"regression", Fail, []edit{unnoticed, level("regression", "block")}},
		"inconclusive":                 {"tests", Risk, []edit{oldTests(evidence.Replay{Inconclusive: "why"})}},
		"inconclusive, strict":         {"tests", Fail, []edit{oldTests(evidence.Replay{Inconclusive: "why"}), strict}},
		"removed harmlessly, strict":   {"tests", Risk, []edit{oldTests(evidence.Replay{Dropped: []evidence.Failure{{ID: "TestOld"}}}), strict}},
		"no documents, strict":         {"docs", Fail, []edit{func(f *Facts) { f.HasDocuments = false }, strict}},
		"not surveyed":                 {"codebase", Fail, []edit{func(f *Facts) { f.Surveyed = false }}},
		"abandoned":                    {"context", Fail, []edit{func(f *Facts) { f.Workflow.Status = workflow.Dropped }}},
	} {
		f := provenFix()
		for _, edit := range test.edits {
			edit(f)
		}
		verdict := Evaluate(f)
		if gate := verdict.Gate(test.gate); gate.State != test.want || verdict.Eligible() != (test.want != Fail) || gate.Blocking && gate.Next == "" {
			t.Errorf("%s: %+v; blocking: %+v", name, gate, verdict.Blocking())
		}
	}
}
