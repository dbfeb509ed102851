package consent

import (
	"os"
	"slices"
	"time"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// quotable returns the messages that the calling agent may quote: its own session's, if its shell names one that zl knows.
func (c *Conversation) quotable(now time.Time) []*Message {
	recent := c.recentMessages(now)
	for _, variable := range runtimes.SessionVariables() {
		session := os.Getenv(variable)
		if session != "" && slices.Contains(recent, c.Messages[session]) {
			return []*Message{c.Messages[session]}
		}
	}
	return recent
}

// findQuoted returns the message that bears a claim out. grant is the checkout's
// latest, if any: it is the whole of what the user had allowed by then.
func (c *Conversation) findQuoted(claim Claim, about Subject, grant *workflow.Grant, now time.Time) (*Message, error) {
	claimed := secret.Mask(claim.Text)
	messages := c.quotable(now)
	fromAgent := slices.ContainsFunc(c.Relays, func(relay string) bool { return text.Quotes(relay, claimed) })
	mayParaphrase := about.Act == AskForWork && claim.Summarised && !fromAgent

	why := "these words are not in their latest message"
	if len(messages) == 0 {
		why = "the hooks have seen no message from them"
	} else if fromAgent {
		why = "these words came from an agent or a hook"
	}
	for _, message := range messages {
		matches := text.Quotes(message.Text, claimed) || mayParaphrase && text.Overlaps(message.Text, claimed)
		switch {
		case !matches:
		case about.Result != "" && about.Result != message.Result:
			why = "their latest message came before this result"
		case grant != nil && message.At.Before(grant.CreatedAt):
			why = "they have sent no message since grant " + grant.ID + " set out what they allow"
		case about.Act.coversUnseenResult() && !text.Substantial(message.Text, claimed):
			why = "these words are too small a part of their message; quote the whole clause"
		default:
			return message, nil
		}
	}

	next := "ask the user, and pass the words of their reply in --request"
	if about.Message != "" {
		next += "; or they can send the message: " + about.Message
	}
	return nil, fault.Failed("not_quoted", "only the user can %s, and %s", about.Act, why).Then("%s", next)
}
