package workflow

import (
	"fmt"
	"slices"

	"github.com/zl/zl/internal/text"
)

// Strength says how well it is attested that consent came from the user.
type Strength string

// The strengths, from the weakest.
const (
	// Asserted consent rests on a flag that says the user asked.
	Asserted Strength = "asserted"
	// Quoted consent rests on a message that a prompt hook captured.
	Quoted Strength = "quoted"
	// Observed consent was typed at a terminal, or sent as a literal zl message.
	Observed Strength = "observed"
	// Signed consent carries an SSH signature by an allowed signer.
	Signed Strength = "signed"
)

// Meets reports whether s is at least as strong as minimum.
func (s Strength) Meets(minimum Strength) bool {
	order := []Strength{Asserted, Quoted, Observed, Signed}
	return slices.Index(order, s) >= max(slices.Index(order, minimum), 0)
}

// Consent is the user's word on something.
type Consent struct {
	Strength Strength `json:"strength"`
	Text     string   `json:"text,omitempty"`
	// By is the name that git had for the user where the consent was given. Nothing verifies it.
	By string `json:"by,omitempty"`
	// Sentence is the user's own, where Text quotes only a part of it.
	Sentence  string `json:"sentence,omitempty"`
	MessageID string `json:"messageId,omitempty"`
	// MessageDigest is the SHA-256 of the captured message that quoted consent rests on.
	MessageDigest string `json:"messageDigest,omitempty"`
	// Signature is an armoured SSH signature over Statement. zl works the statement out anew; it is kept for ssh-keygen.
	Signature string `json:"signature,omitempty"`
	Statement string `json:"statement,omitempty"`
	// Unsigned is the strength that is left, if any, where the signature does not count. Rejected then says why.
	Unsigned Strength `json:"unsigned,omitempty"`
	Rejected string   `json:"-"`
}

// Given is one consent with what it was for.
type Given struct {
	What string
	Consent
}

// Consents lists what the user has agreed to in this workflow.
func (s *State) Consents() []Given {
	var given []Given
	add := func(what string, consent *Consent) {
		if consent != nil {
			given = append(given, Given{What: what, Consent: *consent})
		}
	}
	add("Requested", s.Authorization)
	add("Started fresh", s.Fresh)
	add("Accepted in advance", s.AcceptedInAdvance)
	for _, allowed := range s.Permissions {
		add("Allowed "+allowed.Permission, &allowed.Consent)
	}
	for _, waiver := range s.Waivers {
		add(fmt.Sprintf("Waived %s, because %q", waiver.Gate, waiver.Reason), &waiver.Consent)
	}
	for _, acceptance := range s.Acceptances {
		what := "Accepted"
		if len(acceptance.ChangedTests) > 0 {
			what += ", with " + text.Count(len(acceptance.ChangedTests), "changed test")
		}
		add(what, &acceptance.Consent)
	}
	return given
}
