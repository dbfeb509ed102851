// Package consent decides who agreed to something, and how strongly: from a caller's claim,
// from the messages that the hooks saw, and from signatures. It also says which permissions hold now.
package consent

import (
	"context"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

// Claim is a caller's account of what the user said.
type Claim struct {
	// Relayed says that the caller passes on a message of the user's.
	Relayed bool
	// Observed says that zl saw the user give it.
	Observed bool
	Text     string
	// Summarised says that Text describes the work, and is not offered as a quotation.
	Summarised bool
	MessageID  string
	// Shown holds the changed tests that zl listed for the user before it saw them answer.
	Shown workflow.TestEdits
	// Sign, if set, gets the user's signature over a statement.
	Sign func(statement string) (string, error)
}

// Given reports whether there is any claim of consent.
func (c Claim) Given() bool {
	return c.Observed || c.Sign != nil || c.Relayed && strings.TrimSpace(c.Text) != ""
}

// Weigh turns a claim into consent of some strength, or refuses it.
// While hooks are active, zl has seen the user's messages and holds the caller to them.
func Weigh(p *project.Project, claim Claim, about Subject) (workflow.Consent, error) {
	if err := RefuseDriven(p, about.Act.String()); err != nil {
		return workflow.Consent{}, err
	}
	given, err := weigh(p, claim, about)
	if err != nil {
		return given, err
	}
	given.By = git.UserName(context.Background(), p.Root()) // it asks no more than git's settings
	return given, nil
}

func weigh(p *project.Project, claim Claim, about Subject) (workflow.Consent, error) {
	if claim.Sign == nil {
		return weighUnsigned(p, claim, about)
	}
	signature, err := Sign(claim, about.Statement)
	if err != nil {
		return workflow.Consent{}, err
	}
	signed := asserted(claim)
	// What the claim is worth without its signature counts wherever the signature does not.
	claim.Sign = nil
	if unsigned, refused := weighUnsigned(p, claim, about); refused == nil {
		signed = unsigned
		signed.Unsigned = unsigned.Strength
	}
	signed.Strength = workflow.Signed
	signed.Statement = about.Statement
	signed.Signature = signature
	return signed, nil
}

// Require is Weigh for consent that is of no use below a minimum strength.
func Require(p *project.Project, claim Claim, about Subject, minimum string) (workflow.Consent, error) {
	given, err := Weigh(p, claim, about)
	if err != nil {
		return workflow.Consent{}, err
	}
	needed := workflow.Strength(minimum)
	next := "ask the user to run this command at their own terminal"
	if needed == workflow.Signed && about.Statement == "" {
		needed = workflow.Observed // the strongest that an act without a statement can have
	}
	if needed == workflow.Signed {
		next += ", with --sign"
	}
	if !given.Strength.Meets(needed) {
		const tooWeak = "this consent is only %s, and consent.minimum is %s"
		return workflow.Consent{}, fault.Failed("consent_too_weak", tooWeak, given.Strength, minimum).
			Then("%s", next)
	}
	return given, nil
}

func asserted(claim Claim) workflow.Consent {
	return workflow.Consent{Strength: workflow.Asserted, Text: secret.Excerpt(claim.Text), MessageID: secret.Excerpt(claim.MessageID)}
}

func weighUnsigned(p *project.Project, claim Claim, about Subject) (workflow.Consent, error) {
	given := asserted(claim)
	if claim.Observed {
		given.Strength = workflow.Observed
		return given, nil
	}
	conversation, err := ReadConversation(p)
	if err != nil {
		return workflow.Consent{}, err
	}
	now := p.Now()
	hooksActive := conversation.hooksActive(now)
	switch {
	case hooksActive && about.Act.mustBeObserved():
		const notRelayed = "only the user can %s, and with hooks active it cannot be relayed"
		return workflow.Consent{}, fault.Failed("consent_too_weak", notRelayed, about.Act).
			Then("ask the user to send the message: %s", about.Message)
	case !claim.Given():
		return workflow.Consent{}, fault.Failed("consent_missing", "only the user can %s", about.Act).
			Then(`ask the user; if they agree, repeat the command with: --source user-message --request "THEIR WORDS"`)
	case !hooksActive:
		return given, nil
	}

	grant, _ := checkout.OwnGrant(p) // a damaged record must not keep the user from starting afresh
	message, err := conversation.findQuoted(claim, about, grant, now)
	if err != nil {
		return workflow.Consent{}, err
	}
	// The rest of the message stays on this machine. Its digest ties the record to it.
	given.Strength = workflow.Quoted
	given.Sentence = secret.Excerpt(text.SentenceAround(message.Text, secret.Mask(claim.Text)))
	given.MessageDigest = text.Digest(message.Text)
	return given, nil
}
