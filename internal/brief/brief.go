// Package brief words a verdict for whoever reads it first: the answer, then only what needs attention, then one next step.
package brief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Reader is whom a verdict is worded for.
type Reader int

// The readers.
const (
	Agent Reader = iota
	// AtTerminal is the user, who can type commands.
	AtTerminal
	// InChat is the user, who can only send their agent a message.
	InChat
)

// Answer is where the work stands.
type Answer int

// The four answers.
const (
	NotDone Answer = iota
	NeedsUser
	Ready
	Done
)

// Verdict is the brief form of a judgement.
type Verdict struct {
	Answer Answer
	// Headline gives the answer and what it rests on.
	Headline string
	Lines    []Line
	// Next is empty if the reader has nothing to do.
	Next string
	// Listed identifies the changed tests that Lines name and that wait for the user.
	Listed workflow.TestEdits
}

// Line is one thing that needs attention.
type Line struct {
	Label string
	Text  string
	// Diff shows the edit behind a finding that blocks.
	Diff string
}

func (l Line) String() string { return fmt.Sprintf("  %-8s %s", l.Label, l.Text) }

// Of words a judgement for a reader.
func Of(j *judge.Judgement, reader Reader) Verdict {
	answer := answerOf(j)
	v := Verdict{Answer: answer, Headline: answer.wording(reader) + ": " + summary(j), Listed: workflow.TestEdits{}}
	v.addLines(j)
	if reader == Agent {
		v.addAdvice(j.Verdict)
	}
	v.Next = nextStep(j, v, reader)
	return v
}

// String lays the verdict out, without its diffs.
func (v Verdict) String() string {
	lines := []string{v.Headline}
	for _, line := range v.Lines {
		lines = append(lines, line.String())
	}
	if v.Next != "" {
		lines = append(lines, "next: "+v.Next)
	}
	return strings.Join(lines, "\n")
}

func answerOf(j *judge.Judgement) Answer {
	awaitsReview := func(g gates.Gate) bool {
		onlyExpectations := g.ID == "tests" && len(g.Open()) > 0 && len(g.Open()) == len(j.Verdict.ChangedExpectations())
		return g.AwaitsAcceptance() || onlyExpectations && j.Workflow == nil
	}
	first, blocked := slices.DeleteFunc(j.Verdict.Blocking(), awaitsReview).Next()
	switch {
	case j.Workflow != nil && j.Workflow.Status == workflow.Stopped, blocked && first.NeedsUser:
		return NeedsUser
	case blocked:
		return NotDone
	case j.Workflow != nil && j.Workflow.Status == workflow.Complete && j.Verdict.Eligible():
		return Done
	}
	return Ready
}

func (a Answer) wording(reader Reader) string {
	switch {
	case a == NotDone:
		return "not done"
	case a == NeedsUser && reader == Agent:
		return "needs the user"
	case a == NeedsUser:
		return "needs you"
	case a == Ready:
		return "ready for your review"
	}
	return "done"
}

// summary counts the changed files, and says what the checks showed on this content.
func summary(j *judge.Judgement) string {
	parts := []string{text.Count(len(j.Facts.Change), "file") + " changed"}
	if len(j.Facts.Change) == 0 {
		parts[0] = "nothing changed"
	}
	var passed, failed int
	for _, run := range j.LatestRuns() {
		passed += run.Passed
		failed += run.Failed
		switch {
		case !run.OK() && run.Failed == 0:
			parts = append(parts, run.Check+" fails")
		case !run.Reported:
			parts = append(parts, run.Check+" passes")
		}
	}
	if failed > 0 {
		parts = append(parts, countTests(failed, "fails", "fail"))
	}
	if passed > 0 {
		parts = append(parts, countTests(passed, "passes", "pass"))
	}
	return text.Line(strings.Join(parts, ", "))
}

func countTests(n int, singular, plural string) string {
	if n == 1 {
		return "1 test " + singular
	}
	return fmt.Sprintf("%d tests %s", n, plural)
}
