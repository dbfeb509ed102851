package hooks

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/turn"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

const maxSentBack = 3

// onStop sends the agent back or, if it may stop, tells the user where the work stands.
func onStop(ctx context.Context, p *project.Project, call runtimepacks.Call) (Reply, error) {
	if call.Subagent || consent.Driven(p.Store) { // a drive judges each round by itself
		return Reply{}, nil
	}
	j, err := judge.Active(ctx, p)
	if err != nil {
		return Reply{}, err
	}
	onward, err := sendOnUnderGrant(ctx, p, call, j)
	if err != nil || onward != "" {
		return Reply{ToAgent: onward}, err
	}
	if j == nil {
		return guardTurn(ctx, p, call)
	}
	if consent.IsAnothersWork(p, call.Session, j.Workflow.ID) {
		return Reply{}, nil
	}
	reminder, err := remindOfWorkflow(ctx, p, call, j)
	if err != nil || reminder != "" {
		return Reply{ToAgent: reminder}, err
	}
	verdict, err := verdictForUser(ctx, p, call, j)
	return Reply{ToUser: verdict}, err
}

// remindOfWorkflow words a reminder, a few times at most, while there is work that the agent can do by itself.
func remindOfWorkflow(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (string, error) {
	open := gatesForAgent(j)
	first, anyOpen := open.Next()
	if !anyOpen {
		return "", nil
	}
	count, err := countSentBack(ctx, p, call, j, false)
	if err != nil || count.times == 0 || count.times > maxSentBack {
		return "", err
	}

	// Words that grant anything must not come back as a prompt, so the step leaves out the user's consent.
	next := brief.Briefly(first.NextWithoutConsent())
	lines := []string{fmt.Sprintf("The work is not done (reminder %d of %d). Next: %s", count.times, maxSentBack, next)}
	if open.Gate("tests").OffersWaiver() {
		lines = append(lines, "If the change to the tests is meant, keep it, tell the user why, and stop with the command below.")
	}
	lines = append(lines, `If you cannot go on: zl workflow block --reason "WHY"`)
	for _, line := range brief.Of(j, brief.Agent).Lines {
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n"), nil
}

// gatesForAgent returns the blocking gates that the agent can clear, if it has begun the work and may go on with it.
func gatesForAgent(j *judge.Judgement) gates.Verdict {
	grantHasEnded := j.Workflow.Grant != "" && j.Verdict.Gate("authorization").NeedsUser
	hasBegun := slices.ContainsFunc(j.Facts.Change, func(c gates.Changed) bool { return !c.Exempt })
	if j.Workflow.Status != workflow.Running || grantHasEnded || !hasBegun {
		return nil
	}
	return slices.DeleteFunc(j.Verdict.Blocking("integrity"), func(g gates.Gate) bool { return g.NeedsUser })
}

// refusedStops is how an agent's stops have gone since the user's last message.
type refusedStops struct {
	// times is 0 if the agent has changed nothing since that message, as when it only answered a question.
	times int
	// insists says that it was offered to stop again if it means its change, and has changed nothing since.
	insists bool
}

// countSentBack counts this stop. offers says that the reminder will offer the agent to insist.
func countSentBack(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement, offers bool) (refusedStops, error) {
	var count refusedStops
	fingerprint := p.Repo.Fingerprint(j.View.Worktree.Files)
	err := consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		message := conversation.Latest(call.Session, p.Now())
		if message.Fingerprint == fingerprint || turn.OnlyWatched(p, call.Session, message.At) {
			return
		}
		if message.SentBack == nil {
			message.SentBack = map[string]int{}
		}
		key := call.Via
		if j.Workflow != nil && j.Workflow.Grant != "" { // a milestone that stalled leaves the next its own reminders
			key += " " + j.Workflow.Milestone
		}
		message.SentBack[key]++
		count = refusedStops{times: message.SentBack[key], insists: offers && message.OfferedOn == fingerprint}
		if offers {
			message.OfferedOn = fingerprint
		}
	})
	return count, err
}

// verdictForUser returns the brief verdict if it lists changed tests that this session's user has not seen or, under the guard,
// if the turn has changed anything. The list is remembered, so that the user's next yes covers it.
func verdictForUser(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (string, error) {
	t, err := turn.Of(p, call.Session)
	if err != nil {
		return "", err
	}
	endsTurn := t != nil && !t.Ended
	if endsTurn {
		if err := t.End(p); err != nil {
			return "", err
		}
	}
	verdict := brief.Of(j, brief.InChat)
	if !call.ReachesUser() || !endsTurn && len(verdict.Listed) == 0 {
		return "", nil
	}

	isNews := false
	err = consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		message := conversation.Latest(call.Session, p.Now())
		listsOtherTests := len(verdict.Listed) > 0 && !maps.Equal(message.ShownSince, verdict.Listed)
		isNews = listsOtherTests || endsTurn && len(j.Facts.Change) > 0 && message.Result != j.ResultDigest()
		if isNews {
			message.ShownSince = verdict.Listed
		}
	})
	if err != nil || !isNews {
		return "", err
	}
	return verdict.String(), nil
}
