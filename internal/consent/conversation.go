package consent

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

const (
	conversationFile = planning.LocalDir + "/conversation.json"
	// hooksStayActive is how long after a hook last ran zl still expects the user's messages to reach it.
	hooksStayActive = 24 * time.Hour
	maxMessage      = 20_000
	keptRelays      = 8
)

// Conversation is what the hooks have seen in this checkout. It is never committed.
type Conversation struct {
	Version int `json:"version"`
	// Seen holds when each runtime's hooks last ran.
	Seen map[string]time.Time `json:"seen"`
	// Messages holds the user's latest message in each session.
	Messages map[string]*Message `json:"messages"`
	// Relays holds recent prompts that the user did not write.
	Relays []string `json:"relays,omitempty"`
}

// Message is something that the user typed, with the work as it stood then.
type Message struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	// Via is the hook file that delivered it.
	Via         string `json:"via"`
	Fingerprint string `json:"fingerprint"`
	Result      string `json:"result,omitempty"`
	// SentBack counts the stops refused since, for each hook file.
	SentBack map[string]int `json:"sentBack,omitempty"`
	// StoppedAt is when the agent last tried to stop. It is kept only where another tool may then speak as the user.
	StoppedAt time.Time `json:"stoppedAt,omitzero"`
	// OfferedOn is the fingerprint on which the agent was last offered to stop again if it means its change.
	OfferedOn string `json:"offeredOn,omitempty"`
	// Joined lists the workflows and grants that this session has started or taken up.
	Joined []string `json:"joined,omitempty"`
	// Shown holds the changed tests that a hook had listed for the user before they wrote this, and ShownSince the latest list.
	Shown      workflow.TestEdits `json:"shown,omitempty"`
	ShownSince workflow.TestEdits `json:"shownSince,omitempty"`
}

// Latest returns a session's latest message. If the prompt hook did not run, an empty one takes its place.
func (c *Conversation) Latest(session string, now time.Time) *Message {
	if c.Messages[session] == nil {
		c.Messages[session] = &Message{At: now}
	}
	return c.Messages[session]
}

// NewMessage makes a message of a prompt that the user typed.
func NewMessage(prompt, via string, at time.Time) *Message {
	return &Message{Text: storable(prompt), At: at, Via: via, SentBack: map[string]int{}}
}

func storable(prompt string) string { return text.Clip(secret.Mask(prompt), maxMessage) }

func newConversation() Conversation {
	return Conversation{Version: project.LocalVersion, Seen: map[string]time.Time{}, Messages: map[string]*Message{}}
}

// ReadConversation reads what the hooks have seen.
func ReadConversation(p *project.Project) (Conversation, error) {
	conversation := newConversation()
	if err := p.ReadLocal(conversationFile, &conversation); err != nil {
		return newConversation(), err
	}
	return conversation, nil
}

// EditConversation changes what the hooks have seen, and notes that a runtime's hook has run, unless runtime is "".
func EditConversation(ctx context.Context, p *project.Project, runtime string, edit func(*Conversation)) error {
	unlock, err := p.Store.Lock(ctx, "conversation", nil)
	if err != nil {
		return err
	}
	defer unlock()
	conversation, err := ReadConversation(p)
	if err != nil || conversation.Seen == nil || conversation.Messages == nil {
		conversation = newConversation() // a damaged file would otherwise silence the hooks for good
	}
	now := p.Now()
	if runtime != "" {
		conversation.Seen[runtime] = now
	}
	maps.DeleteFunc(conversation.Messages, func(_ string, m *Message) bool { return m.expired(now) })
	edit(&conversation)
	return p.Store.WriteJSON(conversationFile, conversation)
}

// ForgetRuntime notes that a runtime's hooks are gone.
func ForgetRuntime(ctx context.Context, p *project.Project, runtime string) error {
	if !p.Store.Exists(conversationFile) {
		return nil
	}
	return EditConversation(ctx, p, runtime, func(c *Conversation) { delete(c.Seen, runtime) })
}

// AddRelay keeps a prompt that the user did not write, so that quoting it can be refused.
func (c *Conversation) AddRelay(prompt string) {
	c.Relays = append(c.Relays, storable(prompt))
	c.Relays = c.Relays[max(len(c.Relays)-keptRelays, 0):]
}

func (m *Message) expired(now time.Time) bool { return m == nil || now.Sub(m.At) > hooksStayActive }

func (c *Conversation) hooksActive(now time.Time) bool {
	for _, lastRan := range c.Seen {
		if now.Sub(lastRan) < hooksStayActive {
			return true
		}
	}
	return false
}

// recentMessages returns the user's latest message in each recent session, the newest first.
func (c *Conversation) recentMessages(now time.Time) []*Message {
	var messages []*Message
	for _, message := range c.Messages {
		if !message.expired(now) && message.Text != "" {
			messages = append(messages, message)
		}
	}
	slices.SortFunc(messages, func(a, b *Message) int { return b.At.Compare(a.At) })
	return messages
}
