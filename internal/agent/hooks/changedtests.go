package hooks

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

const (
	maxListedTests  = 20
	maxListedLength = 240
)

// askAboutChangedTests lists for the user the changed tests that wait for them, unless this session has seen the same list.
// What is listed is remembered, so that the user's next yes covers it.
func askAboutChangedTests(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (string, error) {
	gate := j.Verdict.Gate("tests")
	open := slices.DeleteFunc(gate.Open(), func(f gates.Finding) bool { return f.Kind == "" })
	if !gate.Blocking || len(open) == 0 || !call.ReachesUser() {
		return "", nil
	}
	listed := open[:min(len(open), maxListedTests)]
	edits := gates.TestEdits(listed)
	isNews := false
	err := consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		message := conversation.Latest(call.Session, p.Now())
		isNews = !maps.Equal(message.ShownSince, edits)
		message.ShownSince = edits
	})
	if err != nil || !isNews {
		return "", err
	}

	lines := []string{"This work changes " + text.Count(len(open), "test") + ":"}
	for _, finding := range listed {
		lines = append(lines, text.Clip("- "+describeTest(finding), maxListedLength))
	}
	if more := len(open) - len(listed); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more, which zl workflow status shows", more))
	}
	return strings.Join(append(lines, howToAgree(j, len(open) > len(listed))), "\n"), nil
}

func describeTest(finding gates.Finding) string {
	description := fmt.Sprintf("%s: %s: %s", finding.Kind, finding.Test, finding.Explanation)
	if finding.Place() != "" {
		description += " (" + finding.Place() + ")"
	}
	return text.Line(description)
}

func howToAgree(j *judge.Judgement, someUnlisted bool) string {
	gate := j.Verdict.Gate("tests")
	needsWaiver := func(f gates.Finding) bool { return f.Kind != evidence.Expectation }
	switch {
	case j.Facts.Policy.Consent.Minimum == string(workflow.Signed):
		return "At your own terminal: " + gate.NextForUser()
	case gate.OffersWaiver() && slices.ContainsFunc(gate.Open(), needsWaiver):
		return "If that is meant, send: zl waive tests REASON"
	case someUnlisted:
		return "If that is meant, send: zl accept --changed-tests"
	}
	return "If that is meant, accept the result, as by sending: zl accept"
}
