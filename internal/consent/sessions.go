package consent

import (
	"context"
	"os"
	"slices"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// IsAnothersWork reports whether a workflow or a grant is known to be in the hands of another conversation, and not of this one.
// A session whose user zl has not heard from is no conversation of its own.
func IsAnothersWork(p *project.Project, session, id string) bool {
	conversation, err := ReadConversation(p)
	if err != nil {
		return false
	}
	own := conversation.Messages[session]
	if own == nil || own.Text == "" || slices.Contains(own.Joined, id) {
		return false
	}
	return slices.ContainsFunc(conversation.recentMessages(p.Now()), func(m *Message) bool { return slices.Contains(m.Joined, id) })
}

// Join notes that a session takes part in workflows or grants.
func (m *Message) Join(ids ...string) {
	const remembered = 16
	for _, id := range ids {
		if id != "" && !slices.Contains(m.Joined, id) {
			m.Joined = append(m.Joined, id)
		}
	}
	m.Joined = m.Joined[max(len(m.Joined)-remembered, 0):]
}

// JoinCaller notes that the conversation which runs this command takes part in a workflow or a grant.
// That is the one that the shell names, or else the one whose message the consent quotes. given may be nil.
func JoinCaller(ctx context.Context, p *project.Project, given *workflow.Consent, ids ...string) error {
	if !HooksActive(p) {
		return nil
	}
	return EditConversation(ctx, p, "", func(conversation *Conversation) {
		for _, variable := range runtimes.SessionVariables() {
			if session := os.Getenv(variable); session != "" && conversation.Messages[session] != nil {
				conversation.Messages[session].Join(ids...)
				return
			}
		}
		for _, message := range conversation.Messages {
			if given != nil && given.MessageDigest == text.Digest(message.Text) {
				message.Join(ids...)
			}
		}
	})
}

// For returns the limits that bind one session.
func (l Limits) For(p *project.Project, session string) Limits {
	if l.WorkflowActive() && !IsAnothersWork(p, session, l.Workflow.ID) {
		return l
	}
	if l.WorkflowActive() {
		l.Workflow = nil
		l.Named = nil
	}
	if l.Grant != nil && IsAnothersWork(p, session, l.Grant.ID) {
		l.Grant = nil
	}
	if l.Lapsed != nil && IsAnothersWork(p, session, l.Lapsed.ID) {
		l.Lapsed = nil
	}
	return l
}

// IDs names the active workflow and the grant, each of which may be "".
func (l Limits) IDs() []string {
	var workflowID, grantID string
	if l.WorkflowActive() {
		workflowID = l.Workflow.ID
	}
	if l.Grant != nil {
		grantID = l.Grant.ID
	}
	return []string{workflowID, grantID}
}

// Knows reports whether the user has written to a session in this checkout.
func Knows(p *project.Project, session string) bool {
	conversation, _ := ReadConversation(p) // a damaged file knows nobody
	message := conversation.Messages[session]
	return !message.expired(p.Now()) && message.Text != ""
}
