package govern

import (
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

const maxExcerpt = 2000

// Word is a caller's account of what the user said.
type Word struct {
	// Relayed says that the caller passes on a message of the user's.
	Relayed bool
	// Observed says that zl saw the user give it.
	Observed bool
	Text     string
	// Summarised says that Text describes the work, and is not offered as a quotation.
	Summarised bool
	MessageID  string
	// Sign, if set, gets the user's signature over a statement.
	Sign func(statement string) (string, error)
}

// Given reports whether there is any claim of consent.
func (w Word) Given() bool {
	return w.Observed || w.Sign != nil || w.Relayed && strings.TrimSpace(w.Text) != ""
}

// subject is what consent is given to.
type subject struct {
	act string // completes "only the user can ..."
	// literal is the message with which the user can do it directly, if there is one.
	literal string
	// result, if set, is the result that the user must have had before them.
	result        string
	mayParaphrase bool
	// mustObserve says that, with hooks active, a relayed message will not do.
	mustObserve bool
	// statement is what a signature would be over. It is empty for an act that cannot be signed.
	statement string
}

// inAdvance reports whether the act may accept a result that nobody has seen.
func (s subject) inAdvance() bool {
	return s.act == "accept a result in advance" || s.act == "start afresh over unfinished work"
}

func (s subject) orLiteral() string {
	if s.literal == "" {
		return ""
	}
	return "; or they can send the message: " + s.literal
}

// consent weighs the user's word. While hooks are active, zl has seen the user's messages and holds the caller to them.
func (p *Project) consent(word Word, about subject) (workflow.Consent, error) {
	if word.Sign == nil {
		return p.unsignedConsent(word, about)
	}
	signature, err := sign(word, about.statement)
	word.Sign = nil
	consent, refused := p.unsignedConsent(word, about)
	if refused == nil {
		consent.Unsigned = consent.Strength
	}
	consent.Strength, consent.Statement, consent.Signature = workflow.Signed, about.statement, signature
	return consent, err
}

func (p *Project) unsignedConsent(word Word, about subject) (workflow.Consent, error) {
	consent := workflow.Consent{Strength: workflow.Asserted, Text: stored(word.Text), MessageID: stored(word.MessageID)}
	conversation, err := p.Conversation()
	switch {
	case word.Observed:
		consent.Strength = workflow.Observed
		return consent, nil
	case err != nil:
		return consent, err
	case conversation.active() && about.mustObserve:
		return consent, fault.Failed("consent_too_weak", "only the user can %s, and with hooks active it cannot be relayed", about.act).
			Then("ask the user to send the message: %s", about.literal)
	case !word.Given():
		return consent, fault.Failed("consent_missing", "only the user can %s", about.act).
			Then(`ask the user; if they agree, repeat the command with: --source user-message --request "THEIR WORDS"`)
	case !conversation.active():
		return consent, nil
	}
	grant, _ := p.ownGrant() // a damaged record must not keep the user from starting afresh
	message, err := conversation.quote(word, about, grant)
	if err == nil {
		// The message itself stays on this machine. Its digest ties the record to it.
		consent.Strength, consent.MessageDigest = workflow.Quoted, text.Digest(message.Text)
	}
	return consent, err
}

// sufficient refuses consent that the gates would not count.
func sufficient(consent workflow.Consent, about subject, minimum string) error {
	needed, next := workflow.Strength(minimum), "ask the user to run this command at their own terminal"
	if needed == workflow.Signed && about.statement == "" {
		needed = workflow.Observed
	} else if needed == workflow.Signed {
		next += ", with --sign"
	}
	if consent.Strength.Meets(needed) {
		return nil
	}
	return fault.Failed("consent_too_weak", "this consent is only %s, and consent.minimum is %s", consent.Strength, minimum).Then("%s", next)
}

// stored prepares someone's text for a record.
func stored(s string) string {
	return text.Clip(secret.Mask(strings.ToValidUTF8(strings.TrimSpace(s), "\uFFFD")), maxExcerpt)
}

func storedAll(items []string) []string {
	out := []string{}
	for _, item := range items {
		if item = stored(item); item != "" {
			out = append(out, item)
		}
	}
	return out
}
