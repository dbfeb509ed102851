package drive

import (
	"context"
	"fmt"
	"strings"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/taskplan"
)

const promptOpening = `zl drive has started you for round %d of at most %d. This text is zl's, and no message of the user's.
Nobody is there to answer, and saying that you are done ends nothing: when you stop, zl runs the checks itself.
`

const promptRules = `- Work in this folder. A workflow is already active; do not start, accept, waive or complete one.
- Run "zl check --brief" to see what zl will find. zl commits the result, so you need not.
- Fix the code. Do not delete, skip or loosen a test, or change the settings, to get a check to pass.
- If the work cannot be done honestly, or only the user can settle something, that is a good way to end:
  run zl workflow block --reason "THE QUESTION OR THE OBSTACLE" and stop.`

// prompt is all that a fresh client knows.
func (w *workplace) prompt(ctx context.Context, found finding) string {
	var b strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&b, "\n# %s\n\n%s\n", title, strings.TrimSpace(body))
		}
	}
	fmt.Fprintf(&b, promptOpening, len(logbook.OnlyFinished(w.lane.Counted()))+1, w.book.Terms.MaxRounds)
	section("The request", strings.TrimSpace(w.piece.Milestone+" "+w.piece.Request))
	section("Your task", describeTask(w.task(found)))
	section("Since the last round", w.lane.Answer)
	section("What zl found", strings.Join(append(w.warnings, found.forAgent), "\n"))
	section("How to work", promptRules)
	if w.lane.Task == "" { // the context lists every task, and is about the work as a whole
		section("Context", w.context(ctx))
	}
	w.warnings = nil
	return b.String()
}

func describeTask(task *taskplan.Task) string {
	if task == nil {
		return ""
	}
	lines := []string{"Do only this part of the request. Other agents do the others.", "Task " + task.ID + ": " + task.Title}
	if len(task.Files) > 0 {
		lines = append(lines, "Its files: "+strings.Join(task.Files, ", "))
	}
	if task.Check != "" {
		lines = append(lines, "Its check, which zl runs when you stop: "+task.Check)
	}
	return strings.Join(lines, "\n")
}

// context is empty where the agent has left the project unreadable, which the findings then say.
func (w *workplace) context(ctx context.Context) string {
	p, err := w.open(ctx)
	if err != nil {
		return ""
	}
	defer p.Close()
	sections, err := briefing.Context(ctx, p, "")
	if err != nil {
		return ""
	}
	return briefing.Assemble(sections, briefing.DefaultBudget).Text
}
