package brief

import (
	"regexp"
	"slices"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/workflow"
)

func nextStep(j *judge.Judgement, v Verdict, reader Reader) string {
	steps := j.Steps()
	switch {
	case len(steps) == 0:
		return ""
	case reader == Agent:
		return Briefly(steps[0].Command)
	case reader == AtTerminal:
		return steps[0].ForUser()
	}
	return nextInChat(j, v)
}

// Briefly adds --brief to the commands in a step that would print a whole verdict.
func Briefly(step string) string {
	judging := regexp.MustCompile(`\bzl (check|workflow complete|workflow continue)\b`)
	return judging.ReplaceAllString(step, "$0 --brief")
}

// nextInChat names the message that settles what waits for the user. Work that is left is the agent's, and needs no step.
func nextInChat(j *judge.Judgement, v Verdict) string {
	tests := j.Verdict.Gate("tests")
	isBent := func(f gates.Finding) bool { return f.Kind != evidence.Expectation }
	changed := j.Verdict.ChangedExpectations()
	switch {
	case j.Workflow == nil && tests.Blocking && !tests.AwaitsCheck() && j.Facts.Policy.Consent.Minimum == string(workflow.Asserted):
		return `if that is meant, say so in a commit with the trailer "Test-Change: REASON"`
	case j.Workflow == nil:
		return ""
	case j.Facts.Policy.Consent.Minimum == string(workflow.Signed) && (v.Answer == Ready || tests.OffersWaiver()):
		return "at your own terminal: zl workflow complete --sign"
	case tests.Blocking && tests.OffersWaiver() && slices.ContainsFunc(tests.Open(), isBent):
		return "if that is meant, send: zl waive tests REASON"
	case v.Answer == Ready && len(changed) > len(v.Listed):
		return "if that is meant, send: zl accept --changed-tests"
	case v.Answer == Ready && !j.Verdict.Eligible():
		return "if you agree, say so, or send: zl accept"
	}
	return ""
}
