package hooks

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

// sendOnUnderGrant words the step that keeps unattended work going: to complete a workflow that is proven, or to
// start the next milestone. It is empty if the agent may stop. j is nil between workflows.
func sendOnUnderGrant(ctx context.Context, p *project.Project, call runtimepacks.Call, j *judge.Judgement) (string, error) {
	isProven := j != nil && j.Workflow.Grant != "" && j.Workflow.Status == workflow.Running && j.Verdict.Eligible()
	if j != nil && !isProven {
		return "", nil
	}
	next, err := briefing.NextMilestone(p)
	if err != nil || next == nil || next.Work == nil || next.Refusal != "" || consent.IsAnothersWork(p, call.Session, next.Grant.ID) {
		return "", err
	}
	step := next.Command()
	if isProven {
		step = "zl workflow complete --brief"
	}

	times := 0
	err = consent.EditConversation(ctx, p, call.Runtime, func(conversation *consent.Conversation) {
		message := conversation.Latest(call.Session, p.Now())
		if !isAtWorkOn(next, message) {
			return
		}
		if message.SentBack == nil {
			message.SentBack = map[string]int{}
		}
		// Each step has a count of its own, so that one that stalled does not use up the next one's.
		key := call.Via + " " + next.Work.Milestone + " " + strconv.FormatBool(isProven)
		message.SentBack[key]++
		times = message.SentBack[key]
	})
	if err != nil || times == 0 || times > maxSentBack {
		return "", err
	}
	const reminder = "Grant %s is live, and its milestone %s is open (reminder %d of %d). Next: %s"
	return fmt.Sprintf(reminder, next.Grant.ID, next.Work.Milestone, times, maxSentBack, step), nil
}

// isAtWorkOn reports whether the grant was given or used since the user's message. If not, they asked about something else.
func isAtWorkOn(next *briefing.Milestone, message *consent.Message) bool {
	wasUsed := slices.ContainsFunc(next.Children, func(w *workflow.State) bool { return w.UpdatedAt.After(message.At) })
	return message.Text == "" || wasUsed || next.Grant.CreatedAt.After(message.At)
}
