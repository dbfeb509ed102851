package govern

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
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
}

// Conversation reads what the hooks have seen.
func (p *Project) Conversation() (Conversation, error) {
	c := Conversation{Version: localVersion, Seen: map[string]time.Time{}, Messages: map[string]*Message{}}
	return c, p.readLocal(conversationFile, &c)
}

// Converse changes that record, and notes that a runtime's hook has run.
func (p *Project) Converse(ctx context.Context, runtime string, change func(*Conversation)) error {
	unlock, err := p.Store.Lock(ctx, "conversation", nil)
	if err != nil {
		return err
	}
	defer unlock()
	c, _ := p.Conversation() // a damaged file is replaced, or it would silence the hooks for good
	c.Version, c.Seen[runtime] = localVersion, now()
	maps.DeleteFunc(c.Messages, func(_ string, m *Message) bool { return m == nil || now().Sub(m.At) > hooksStayActive })
	change(&c)
	return p.Store.WriteJSON(conversationFile, c)
}

// ForgetRuntime notes that a runtime's hooks are gone.
func (p *Project) ForgetRuntime(ctx context.Context, runtime string) error {
	if !p.Store.Exists(conversationFile) {
		return nil
	}
	return p.Converse(ctx, runtime, func(c *Conversation) { delete(c.Seen, runtime) })
}

// Hear makes a message of what the user typed just now.
func (p *Project) Hear(ctx context.Context, prompt, via string) (*Message, error) {
	message := &Message{Text: text.Clip(secret.Mask(prompt), maxMessage), At: now(), Via: via, SentBack: map[string]int{}}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return message, err
	}
	message.Fingerprint = p.Repo.Fingerprint(worktree.Files)
	w, err := p.Active()
	if w != nil {
		var j *Judgement
		if j, err = p.judge(ctx, w, worktree); err == nil {
			message.Result = j.result()
		}
	}
	return message, err
}

// Relay keeps a prompt that the user did not write, so that quoting it can be refused.
func (c *Conversation) Relay(prompt string) {
	c.Relays = append(c.Relays[max(len(c.Relays)-keptRelays+1, 0):], text.Clip(secret.Mask(prompt), maxMessage))
}

// ChangedSince reports whether the work in hand has changed since a message.
func (p *Project) ChangedSince(j *Judgement, message *Message) bool {
	return message == nil || message.Fingerprint != p.Repo.Fingerprint(j.view.worktree.Files)
}

func (c Conversation) active() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Seen)), func(at time.Time) bool { return now().Sub(at) < hooksStayActive })
}

// heard returns the user's latest message in each recent session, the newest first.
func (c Conversation) heard() []*Message {
	messages := slices.DeleteFunc(slices.Collect(maps.Values(c.Messages)), func(m *Message) bool {
		return m == nil || m.Text == "" || now().Sub(m.At) > hooksStayActive
	})
	slices.SortFunc(messages, func(a, b *Message) int { return b.At.Compare(a.At) })
	return messages
}

// quotable returns the messages that the calling agent may quote: its own session's, if its shell names one that zl knows.
func (c Conversation) quotable() []*Message {
	heard := c.heard()
	for _, variable := range []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID"} {
		if session := os.Getenv(variable); session != "" && slices.Contains(heard, c.Messages[session]) {
			return []*Message{c.Messages[session]}
		}
	}
	return heard
}

// quote returns the message that bears the caller's account out. grant is the checkout's
// latest, if any: it is the whole of what the user had allowed by then.
func (c Conversation) quote(word Word, about subject, grant *workflow.Grant) (*Message, error) {
	claimed, messages := secret.Mask(word.Text), c.quotable()
	relayed := slices.ContainsFunc(c.Relays, func(relay string) bool { return text.Quotes(relay, claimed) })
	why := "these words are not in their latest message"
	if len(messages) == 0 {
		why = "the hooks have seen no message from them"
	} else if relayed {
		why = "these words came from an agent or a hook"
	}
	for _, message := range messages {
		summarised := about.mayParaphrase && !relayed && text.Overlaps(message.Text, claimed)
		switch {
		case !summarised && !text.Quotes(message.Text, claimed):
		case about.result != "" && about.result != message.Result:
			why = "their latest message came before this result"
		case grant != nil && message.At.Before(grant.CreatedAt):
			why = "they have sent no message since grant " + grant.ID + " set out what they allow"
		case about.inAdvance() && !text.Substantial(message.Text, claimed):
			why = "these words are too small a part of their message; quote the whole clause"
		default:
			return message, nil
		}
	}
	return nil, fault.Failed("not_quoted", "only the user can %s, and %s", about.act, why).
		Then("ask the user, and pass the words of their reply in --request%s", about.orLiteral())
}
