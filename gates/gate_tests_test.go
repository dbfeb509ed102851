package gates

import (
	"strings"
	"testing"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/workflow"
)

func changeOf(id string, kind evidence.ChangeKind, edit string) evidence.TestChange {
	return evidence.TestChange{Failure: evidence.Failure{ID: id}, Kind: kind, Edit: edit, Replayed: true}
}

func withChanges(changes ...evidence.TestChange) factsEdit {
	return withOldTests(evidence.Replay{Changes: changes})
}

// withYesTo gives consent to the findings that the changes would make.
func withYesTo(changes ...evidence.TestChange) factsEdit {
	edits := TestEdits(Judge(provenFix(withChanges(changes...)), testsID).Findings)
	return func(f *Facts) {
		f.TestWaivers = []workflow.Waived{{Gate: testsID, Edits: edits, Consent: assertedYes()}}
	}
}

func withoutWorkflow(f *Facts) { f.Workflow = nil }

func withHooks(f *Facts) { f.HooksActive = true }

func TestWhatEachKindOfChangeToATestNeeds(t *testing.T) {
	expectation := changeOf("TestFee", evidence.Expectation, "1 to 2")
	removed := changeOf("TestOld", evidence.Removed, "gone")
	unjudged := changeOf("TestOdd", evidence.Unjudged, "edited")
	draft := changeOf("TestNew", evidence.Unfixed, "gone")
	draft.Draft = true
	leftToReview := func(f *Facts) { f.Policy.Tests.Expectations = "warn" }
	waivedByKey := func(f *Facts) {
		f.Waivers = []workflow.Waived{{Gate: testsID, Findings: []string{"test: TestOld"}, Consent: assertedYes()}}
	}

	tests := map[string]struct {
		want      State
		needsUser bool
		facts     *Facts
	}{
		"unfixed":          {Fail, false, provenFix(withChanges(changeOf("TestA", evidence.Unfixed, "gone")))},
		"removed":          {Fail, false, provenFix(withChanges(removed))},
		"loosened":         {Fail, false, provenFix(withChanges(changeOf("TestA", evidence.Loosened, "weaker")))},
		"expectation":      {Fail, true, provenFix(withChanges(expectation))},
		"unjudged":         {Risk, false, provenFix(withChanges(unjudged))},
		"unjudged, strict": {Fail, false, provenFix(withChanges(unjudged), strictMode)},
		"dropped, strict":  {Risk, false, provenFix(withChanges(changeOf("TestA", evidence.Dropped, "gone")), strictMode)},
		"draft, strict":    {Risk, false, provenFix(withChanges(draft), strictMode)},

		"left to review":                {Risk, false, provenFix(withChanges(expectation), leftToReview, withLevel(testsID, "block"))},
		"left to review, strict":        {Fail, true, provenFix(withChanges(expectation), leftToReview, strictMode)},
		"review covers no other kind":   {Fail, false, provenFix(withChanges(removed), leftToReview)},
		"agreed to":                     {Risk, false, provenFix(withChanges(expectation), withYesTo(expectation), strictMode)},
		"agreed to, beside a doubt":     {Risk, false, provenFix(withChanges(expectation, unjudged), withYesTo(expectation))},
		"agreed to, beside a removal":   {Fail, false, provenFix(withChanges(expectation, removed), withYesTo(expectation))},
		"only the removal waived":       {Fail, true, provenFix(withChanges(expectation, removed), withYesTo(removed))},
		"agreed to too weakly":          {Fail, true, provenFix(withChanges(expectation), withYesTo(expectation), withMinimum("quoted"))},
		"waived by key, on this change": {Risk, false, provenFix(withChanges(removed), waivedByKey)},
		"edited again since the consent": {Fail, true,
			provenFix(withChanges(changeOf("TestFee", evidence.Expectation, "1 to 3")), withYesTo(expectation))},
		"another kind since the consent": {Fail, false,
			provenFix(withChanges(changeOf("TestFee", evidence.Unfixed, "1 to 2")), withYesTo(expectation))},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			gate := Judge(test.facts, testsID)
			if gate.State != test.want || gate.NeedsUser != test.needsUser {
				t.Errorf("got %+v", gate)
			}
		})
	}
}

func TestAdviceNamesOnlyConsentThatWouldCount(t *testing.T) {
	expectation := withChanges(changeOf("TestFee", evidence.Expectation, "1 to 2"))
	removed := withChanges(changeOf("TestOld", evidence.Removed, "gone"))
	tests := map[string]struct {
		facts    *Facts
		endsWith string
	}{
		"a yes":                   {provenFix(expectation), "zl workflow accept --changed-tests " + relayFlags},
		"a yes, with hooks":       {provenFix(expectation, withHooks), "zl workflow accept --changed-tests " + relayFlags},
		"an observed yes":         {provenFix(expectation, withHooks, withMinimum("observed")), "message: zl accept --changed-tests"},
		"a quoted yes, no hooks":  {provenFix(expectation, withMinimum("quoted")), "terminal: zl workflow accept --changed-tests"},
		"a signed yes":            {provenFix(expectation, withHooks, withMinimum("signed")), "accept --changed-tests --sign"},
		"a yes, with no workflow": {provenFix(expectation, withoutWorkflow), declaration},
		"a waiver":                {provenFix(removed), `zl workflow waive tests --reason "WHY" ` + relayFlags},
		"a waiver, with hooks":    {provenFix(removed, withHooks), "message: zl waive tests REASON"},
		"a waiver, no workflow":   {provenFix(removed, withoutWorkflow), declaration},
		"a trailer is too weak":   {provenFix(removed, withoutWorkflow, withMinimum("signed")), "fix the code, then: zl check"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if next := Judge(test.facts, testsID).Next; !strings.HasSuffix(next, test.endsWith) {
				t.Errorf("got %q", next)
			}
		})
	}
}
