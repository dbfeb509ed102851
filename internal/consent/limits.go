package consent

import (
	"slices"
	"time"

	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// Limits is what binds an agent in this checkout now. Working it out reads no file of the tree.
type Limits struct {
	// Workflow is the branch's workflow, which may have ended.
	Workflow *workflow.State
	// Named is the grant that an active workflow names, and Grant the one whose permissions apply.
	Named, Grant *workflow.Grant
	// Lapsed is a grant that has ended, but whose limits still hold.
	Lapsed *workflow.Grant

	now time.Time
}

// ReadLimits takes the workflow with an id, or else the branch's.
// With an error it still returns what it could read, for a caller that must decide anyway.
func ReadLimits(p *project.Project, id string) (Limits, error) {
	limits := Limits{now: p.Now()}
	w, err := workflowOrCurrent(p, id)
	if err != nil {
		return limits, err
	}
	if w != nil {
		limits.Workflow = &w.State
	}
	if limits.WorkflowActive() {
		limits.Named, err = checkout.GrantIfPresent(p, w.Grant)
		if err != nil {
			return limits, err
		}
	}
	limits.Grant = limits.Named
	if limits.Grant == nil {
		limits.Grant, err = checkout.OwnGrant(p)
		if err != nil {
			return limits, err
		}
	}
	if limits.Grant == nil || limits.grantIsLive() {
		return limits, nil
	}
	conversation, _ := ReadConversation(p) // a damaged file counts as no hooks
	if stillLimits(limits.Grant, limits.Workflow, conversation, limits.now) {
		limits.Lapsed = limits.Grant
	}
	limits.Grant = limits.Named
	return limits, nil
}

func workflowOrCurrent(p *project.Project, id string) (*workflow.Workflow, error) {
	if id != "" {
		return workflow.Open(p.Store, id)
	}
	w, _, err := checkout.Current(p)
	return w, err
}

// WorkflowActive reports whether the workflow is still going on.
func (l Limits) WorkflowActive() bool { return l.Workflow != nil && !l.Workflow.Ended() }

// Any reports whether anything binds the agent.
func (l Limits) Any() bool { return l.WorkflowActive() || l.Grant != nil || l.Lapsed != nil }

func (l Limits) grantIsLive() bool { return l.Grant != nil && l.Grant.Status(l.now) == "active" }

// stillLimits reports whether the user has not been heard from since a grant ended.
// Anyone may revoke a grant or wait for it to expire, so neither may lift a limit.
func stillLimits(grant *workflow.Grant, last *workflow.State, conversation Conversation, now time.Time) bool {
	end := endOf(grant)
	if now.Sub(end) > hooksStayActive {
		return false
	}
	if conversation.hooksActive(now) {
		return !slices.ContainsFunc(conversation.recentMessages(now), func(m *Message) bool { return m.At.After(end) })
	}
	// Without hooks, the only sign of the user is a new request.
	askedSince := last != nil && last.Authorization != nil && last.CreatedAt.After(end)
	return end.Equal(grant.RevokedAt) && !askedSince
}

// endOf returns when a grant that is no longer live ended.
func endOf(grant *workflow.Grant) time.Time {
	expiredFirst := !grant.ExpiresAt.IsZero() && grant.ExpiresAt.Before(grant.RevokedAt)
	if grant.RevokedAt.IsZero() || expiredFirst {
		return grant.ExpiresAt
	}
	return grant.RevokedAt
}

// Denial says why a permission is withheld, or returns "". Outside a grant, only an intent that changes no code withholds any.
func (l Limits) Denial(permission string) string {
	w := l.Workflow
	if l.Lapsed != nil {
		lastLiveMoment := endOf(l.Lapsed).Add(-time.Nanosecond)
		if denial := l.Lapsed.Denial(permission, w, lastLiveMoment); denial != "" {
			return denial + "; it is " + l.Lapsed.Status(l.now) + ", but its limits hold until the user's next message"
		}
	}
	switch {
	case l.Grant != nil && !l.grantIsLive() && l.WorkflowActive() && w.Authorization != nil:
		return "" // the grant is over, and the user has taken the work back in hand
	case l.Grant != nil:
		return l.Grant.Denial(permission, w, l.now)
	case l.WorkflowActive() && w.Effect() != workflow.ChangesCode && !w.Allows(permission):
		return w.Bounds(nil).Work + " changes no code, so it has no " + permission + " permission"
	}
	return ""
}

// Permission says whether a grant or the user has given a permission, and why or why not.
func (l Limits) Permission(permission string) (given bool, reason string) {
	if l.Workflow != nil && l.Workflow.Allows(permission) {
		return true, "the user allowed it for " + l.Workflow.ID
	}
	if denial := l.Denial(permission); denial != "" {
		return false, denial
	}
	if !l.grantIsLive() {
		return false, "no live grant gives it, so it is for the user to decide"
	}
	return true, "grant " + l.Grant.ID + " gives it"
}
