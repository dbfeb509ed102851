package govern

import (
	"strings"

	"github.com/zl/zl/internal/fault"
	"github.com/zl/zl/internal/secret"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

const maxExcerpt = 2000

// Word is a caller's account of what the user said.
type Word struct {
	// Relayed says that the caller passes on a message of the user's.
	Relayed bool
	// Observed says that zl saw the user give it.
	Observed  bool
	Text      string
	MessageID string
}

// Given reports whether there is any claim of consent.
func (w Word) Given() bool { return w.Observed || w.Relayed && strings.TrimSpace(w.Text) != "" }

// consent weighs the user's word on an act.
func (p *Project) consent(word Word, act string) (workflow.Consent, error) {
	if !word.Given() {
		return workflow.Consent{}, fault.Failed("consent_missing", "only the user can %s", act).
			Then(`ask the user; if they agree, repeat the command with: --source user-message --request "THEIR WORDS"`)
	}
	consent := workflow.Consent{Strength: workflow.Asserted, Text: stored(word.Text), MessageID: stored(word.MessageID)}
	if word.Observed {
		consent.Strength = workflow.Observed
	}
	return consent, nil
}

// sufficient refuses consent that the gates would not count.
func sufficient(consent workflow.Consent, minimum string) error {
	if consent.Strength.Meets(workflow.Strength(minimum)) {
		return nil
	}
	return fault.Failed("consent_too_weak", "this consent is only %s, and consent.minimum is %s", consent.Strength, minimum).
		Then("ask the user to run this command at their own terminal")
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
