package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/turn"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

// guardAdvice tells an agent beforehand what would otherwise cost it a refused stop.
const guardAdvice = "zl guards this project, and needs no workflow for that: after you change code, run `zl check --brief` before you stop."

// guardTurn holds an agent without a workflow to what it has changed since the user's message.
func guardTurn(ctx context.Context, p *project.Project, call runtimepacks.Call) (Reply, error) {
	t, err := turn.Of(p, call.Session)
	if err != nil || t == nil || t.Ended {
		return Reply{}, err
	}
	j, err := judgeTurn(ctx, p, t)
	if err != nil {
		return Reply{}, err
	}
	if j == nil {
		return Reply{}, t.End(p)
	}
	reminder, err := remindOfTurn(ctx, p, call, j)
	if err != nil || reminder != "" {
		return Reply{ToAgent: reminder}, err
	}
	return Reply{ToUser: brief.Of(j, brief.InChat).String()}, t.End(p)
}

// judgeTurn returns nil if the agent has changed nothing that a check could speak of.
func judgeTurn(ctx context.Context, p *project.Project, t *turn.Turn) (*judge.Judgement, error) {
	if turn.OnlyWatched(p, t.Session, t.At) {
		return nil, nil
	}
	completed, err := completedDuring(ctx, p, t)
	if err != nil || completed != nil {
		return completed, err
	}
	j, err := check.JudgeTurn(ctx, p, t)
	if err != nil {
		return nil, err
	}
	needsProof := func(c gates.Changed) bool { return !layout.Document(j.Facts.Policy.Policy, c.Path) }
	if !slices.ContainsFunc(j.Facts.Change, needsProof) {
		return nil, nil
	}
	return j, nil
}

// completedDuring returns the verdict on a workflow that was completed in the turn, if nothing has changed since.
func completedDuring(ctx context.Context, p *project.Project, t *turn.Turn) (*judge.Judgement, error) {
	w, _, err := checkout.Current(p)
	if err != nil || w == nil || w.Status != workflow.Complete || w.CompletedAt.Before(t.At) {
		return nil, err
	}
	j, err := judge.Judge(ctx, p, judge.Options{ID: w.ID})
	if err != nil || j.Facts.Superseded {
		return nil, err
	}
	return j, nil
}

// remindOfTurn words a reminder while the agent can still mend the change. What only a person can weigh
// is put to it once: if it stops again with nothing changed, it has said that it means it.
func remindOfTurn(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (string, error) {
	open := slices.DeleteFunc(j.Verdict.Blocking(), func(g gates.Gate) bool { return g.NeedsUser })
	first, anyOpen := open.Next()
	if !anyOpen || j.Workflow != nil {
		return "", nil
	}
	mayBeMeant := !slices.ContainsFunc(open, func(g gates.Gate) bool { return g.AwaitsCheck() || g.ID == "verification" })
	count, err := countSentBack(ctx, p, call, j, mayBeMeant)
	if err != nil || count.times == 0 || count.times > maxSentBack || count.insists {
		return "", err
	}

	verdict := brief.Of(j, brief.Agent)
	verdict.Next = brief.Briefly(first.NextWithoutConsent())
	lines := []string{fmt.Sprintf("Your change is not proven (reminder %d of %d). Next: %s", count.times, maxSentBack, verdict.Next)}
	if mayBeMeant {
		lines = append(lines, "If what follows is meant, keep it, tell the user why, and stop again.")
	}
	verdict.Next = ""
	return strings.Join(append(lines, verdict.String()), "\n"), nil
}
