package gates

import (
	"maps"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// testFindings is what the replays of all checks showed about the tests, sorted by what clears it.
type testFindings struct {
	// bent needs a fix or a waiver, and expectations a yes. doubts block only when strict, and remarks never.
	bent, expectations, doubts, remarks []Finding
	// notReplayed names the checks whose old tests have yet to be replayed.
	notReplayed []string
	touched     bool
	unreported  bool
	// expectationsOnlyWarn says that the project leaves changed expectations to code review.
	expectationsOnlyWarn bool
}

// collectTestFindings gathers the findings, and marks those that the user has waived.
func collectTestFindings(f *Facts) *testFindings {
	t := &testFindings{expectationsOnlyWarn: f.Policy.Tests.Expectations == "warn" && !f.Policy.Strict}
	for _, c := range f.Checks {
		if c.Due && f.Effect() == workflow.ChangesCode {
			t.addCheck(c)
		}
	}
	for _, findings := range [][]Finding{t.bent, t.expectations, t.doubts} {
		markWaived(f, testsID, findings)
	}
	return t
}

func (t *testFindings) all() []Finding {
	return slices.Concat(t.bent, t.expectations, t.doubts, t.remarks)
}

func (t *testFindings) addCheck(c Check) {
	oldTests, replayed := c.Replays[evidence.OldTests]
	if c.TouchesTests {
		run, _ := c.Latest()
		t.touched = true
		t.unreported = t.unreported || c.HasTests && !run.Reported
	}
	if c.TouchesTests && !replayed {
		t.notReplayed = append(t.notReplayed, c.Name)
	}
	if oldTests.Inconclusive != "" {
		t.doubts = append(t.doubts, Finding{Message: "inconclusive: " + oldTests.Inconclusive, Key: c.Name + ": inconclusive"})
	}

	named := t.addChanges(c)
	t.addUnsorted(c, named)
	for _, id := range oldTests.Flaky {
		t.remarks = append(t.remarks, Finding{Message: id + " is flaky: it both passed and failed on the same content"})
	}
}

// addChanges adds each test that a replay gave a kind, once, and returns their ids.
func (t *testFindings) addChanges(c Check) map[string]bool {
	named := map[string]bool{}
	kinds := slices.Sorted(maps.Keys(c.Replays))
	slices.Reverse(kinds) // the old tests on the new code say most
	for _, kind := range kinds {
		for _, change := range c.Replays[kind].Changes {
			if !named[change.ID] {
				t.addChange(c, kind, change)
			}
			named[change.ID] = true
		}
	}
	t.tieDoubtToEdits(c)
	return named
}

func (t *testFindings) addChange(c Check, replay evidence.ReplayKind, change evidence.TestChange) {
	finding := findingAbout(change.Failure, describeChange(c, replay, change))
	finding.Kind = change.Kind
	finding.Test = change.ID
	finding.Explanation = explainChange(c, change)
	finding.Was = change.Was
	finding.Now = change.Now
	onlyWarns := change.Kind == evidence.Expectation && t.expectationsOnlyWarn
	if change.Kind == evidence.Dropped || change.Draft || onlyWarns {
		t.remarks = append(t.remarks, finding)
		return
	}

	finding.Key = testKey(c.Name, change.ID)
	finding.Edit = editDigest(change)
	switch change.Kind {
	case evidence.Expectation:
		t.expectations = append(t.expectations, finding)
	case evidence.Unjudged:
		t.doubts = append(t.doubts, finding)
	default:
		t.bent = append(t.bent, finding)
	}
}

// tieDoubtToEdits lets the waiver of an inconclusive replay last as long as the edits that it could not judge.
func (t *testFindings) tieDoubtToEdits(c Check) {
	at := slices.IndexFunc(t.doubts, func(f Finding) bool { return f.Key == c.Name+": inconclusive" })
	if at >= 0 {
		t.doubts[at].Edit = doubtDigest(c)
	}
}

// addUnsorted adds what a replay lists without a kind, as replays that older releases recorded do.
func (t *testFindings) addUnsorted(c Check, named map[string]bool) {
	add := func(to *[]Finding, tests []evidence.Failure, describe func(id string) string) {
		for _, test := range tests {
			if named[test.ID] {
				continue
			}
			finding := findingAbout(test, describe(test.ID))
			if to == &t.bent {
				finding.Key = testKey(c.Name, test.ID)
			}
			*to = append(*to, finding)
		}
	}
	// Code, too, can keep a test from running, which the replay on the old code brings out.
	add(&t.bent, c.Replays[evidence.NewTests].Silenced, describeSilenced)
	add(&t.remarks, c.Replays[evidence.NewTests].Dropped, describeKeptFromRunning)

	oldTests := c.Replays[evidence.OldTests]
	add(&t.bent, oldTests.Failures, func(id string) string { return describeOldFailure(c, id) })
	add(&t.remarks, oldTests.Dropped, describeDropped)
	if len(oldTests.Changes) == 0 {
		add(&t.remarks, oldTests.Edits, func(string) string { return "this edit to the tests could not be judged" })
	}
}

// EditsOf identifies the findings that the given changes to a check's tests make, for consent that is tied to them.
func EditsOf(c Check, covered func(evidence.TestChange) bool) workflow.TestEdits {
	edits := workflow.TestEdits{}
	coversAllDoubts := true
	for _, replay := range c.Replays {
		for _, change := range replay.Changes {
			switch {
			case change.Kind == evidence.Dropped || change.Draft:
			case covered(change):
				edits[testKey(c.Name, change.ID)] = editDigest(change)
			case change.Kind == evidence.Unjudged:
				coversAllDoubts = false
			}
		}
	}
	if doubt := doubtDigest(c); doubt != "" && coversAllDoubts {
		edits[c.Name+": inconclusive"] = doubt
	}
	return edits
}

func testKey(check, id string) string { return check + ": " + id }

const digestLength = 32

func editDigest(change evidence.TestChange) string {
	return text.Digest(string(change.Kind), change.Edit)[:digestLength]
}

// doubtDigest identifies all the edits that a check's replay could not judge. It is empty if there are none.
func doubtDigest(c Check) string {
	var parts []string
	for _, change := range c.Replays[evidence.OldTests].Changes {
		if change.Kind == evidence.Unjudged {
			parts = append(parts, change.ID, change.Edit)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return text.Digest(parts...)[:digestLength]
}

func findingAbout(test evidence.Failure, message string) Finding {
	return Finding{Path: test.File, Line: test.Line, Message: message, Diff: test.Diff}
}
