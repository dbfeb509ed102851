package gates

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/text"
)

// describeChange says what a replay saw of a test. Scripts read these messages, so their wording stays.
func describeChange(c Check, replay evidence.ReplayKind, change evidence.TestChange) string {
	switch {
	case change.Kind == evidence.Unjudged:
		return "the edit to " + change.ID + " could not be judged"
	case change.Kind == evidence.Dropped && replay == evidence.NewTests:
		return describeKeptFromRunning(change.ID)
	case change.Kind == evidence.Dropped:
		return describeDropped(change.ID)
	case change.Draft:
		return change.ID + " failed earlier in this work, and no longer runs"
	case change.Replayed:
		return describeOldFailure(c, change.ID)
	case replay == evidence.NewTests, change.ByCode && change.Kind == evidence.Unfixed:
		return describeSilenced(change.ID)
	}
	if change.ByCode {
		return describeKeptFromRunning(change.ID)
	}
	return change.ID + " failed before, and the change to the tests hides that"
}

func describeOldFailure(c Check, id string) string {
	switch {
	case runsNoTests(c, id):
		return "with its old script and settings, " + id + " fails on the new code"
	case id == c.Name:
		return "with the old tests and harness, " + id + " fails on the new code"
	}
	return "the old " + id + " fails on the new code"
}

// runsNoTests reports whether an id stands for a check without tests, or for the lint steps of one with tests.
func runsNoTests(c Check, id string) bool { return !c.HasTests || strings.HasPrefix(id, c.Name+" (") }

func describeSilenced(id string) string {
	return id + " fails on the old code, and no longer runs on the new"
}

func describeKeptFromRunning(id string) string {
	return id + " runs on the old code, and not on the new"
}

func describeDropped(id string) string { return id + " ran at the base and no longer does" }

// explainChange says why a change has its kind.
func explainChange(c Check, change evidence.TestChange) string {
	if runsNoTests(c, change.ID) && change.Detail != "" {
		return text.Line(change.Detail)
	}
	explanation := meaningOf(change)
	if change.Detail != "" {
		explanation += "; " + change.Detail
	}
	return text.Line(explanation)
}

func meaningOf(change evidence.TestChange) string {
	const longestValue = 80
	switch change.Kind {
	case evidence.Unfixed:
		if change.Draft {
			return "this work added it, saw it fail and dropped it"
		}
		return "it was failing, and the change made the test go away, not the fault"
	case evidence.Removed:
		return "it passed at the base, and the change both breaks it and takes it out"
	case evidence.Loosened:
		return "its new version passes on the old code too, so it asks for less"
	case evidence.Expectation:
		if change.Was == "" && change.Now == "" {
			return "it now expects what the old code does not do"
		}
		now := text.Clip(cmp.Or(change.Now, "nothing"), longestValue)
		was := text.Clip(cmp.Or(change.Was, "nothing"), longestValue)
		return fmt.Sprintf("it now expects %s, not %s", now, was)
	case evidence.Unjudged:
		return "its old version cannot be replayed"
	case evidence.Dropped:
		return "it hides no failure, but guards nothing any more"
	}
	return string(change.Kind)
}
