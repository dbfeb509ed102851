package consent

import (
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

// HooksActive reports whether the user's messages reach zl. A damaged file counts as no hooks.
func HooksActive(p *project.Project) bool {
	conversation, err := ReadConversation(p)
	return err == nil && conversation.hooksActive(p.Now())
}

// ShownBefore returns the changed tests that zl had listed for the user when they gave the word that a claim rests on.
func ShownBefore(p *project.Project, claim Claim, about Subject) (workflow.TestEdits, error) {
	if claim.Observed {
		return claim.Shown, nil
	}
	conversation, err := ReadConversation(p)
	if err != nil {
		return nil, err
	}
	if message, refused := conversation.findQuoted(claim, about, nil, p.Now()); refused == nil {
		return message.Shown, nil
	}
	return nil, nil // no message bears the claim out, which is for Weigh to say
}
