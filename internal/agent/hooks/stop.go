package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

const maxSentBack = 3

// onStop sends the agent back or, if it may stop, asks the user about what only they can settle.
func onStop(ctx context.Context, p *project.Project, call runtimepacks.Call) (Reply, error) {
	if call.Subagent {
		return Reply{}, nil
	}
	j, err := judge.Active(ctx, p)
	if err != nil || j == nil {
		return Reply{}, err
	}
	reminder, err := sendBack(ctx, p, call, j)
	if err != nil || reminder != "" {
		return Reply{ToAgent: reminder}, err
	}
	question, err := askAboutChangedTests(ctx, p, call, j)
	return Reply{ToUser: question}, err
}

// sendBack words a reminder, a few times at most, while there is work that the agent can do by itself.
func sendBack(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (string, error) {
	open := gatesForAgent(j)
	first, anyOpen := open.Next()
	if !anyOpen {
		return "", nil
	}
	times, err := countSentBack(ctx, p, call, j)
	if err != nil {
		return "", err
	}
	if times == 0 || times > maxSentBack {
		return "", nil
	}

	var message strings.Builder
	// Words that grant anything must not come back as a prompt, so the step leaves out the user's consent.
	fmt.Fprintf(&message, "The work is not done (reminder %d of %d). Next: %s\n", times, maxSentBack, first.NextWithoutConsent())
	if j.Verdict.Gate("tests").Blocking && j.Verdict.Gate("tests").OffersWaiver() {
		message.WriteString("If the change to the tests is meant, keep it, tell the user why, and stop with the command below.\n")
	}
	message.WriteString("If you cannot go on: zl workflow block --reason \"WHY\"\nOpen gates:")
	for _, gate := range open {
		message.WriteString("\n- " + gate.ID + ": " + text.Clip(gate.Detail, 160))
	}
	return message.String(), nil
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

// countSentBack counts this stop and returns the count since the user's last message.
// It returns 0 if nothing has changed since that message, as when the agent only answered a question.
func countSentBack(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (times int, err error) {
	err = consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		message := conversation.Latest(call.Session, p.Now())
		if message.Fingerprint == p.Repo.Fingerprint(j.View.Worktree.Files) {
			return
		}
		if message.SentBack == nil {
			message.SentBack = map[string]int{}
		}
		message.SentBack[call.Via]++
		times = message.SentBack[call.Via]
	})
	return times, err
}
