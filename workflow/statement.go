package workflow

import (
	"encoding/json"
	"slices"

	"github.com/gowebpki/jcs"
)

// statement is the text that a signature is over: a line that says what kind
// of consent it is and for which id, and then the event without its consent.
func statement(kind, id string, event any) string {
	var fields map[string]json.RawMessage
	data, _ := json.Marshal(event) // events are plain data, so none of this fails
	_ = json.Unmarshal(data, &fields)
	delete(fields, "consent")
	data, _ = json.Marshal(fields)
	data, _ = jcs.Transform(data)
	return "zl " + kind + " v1 " + id + "\n" + string(data) + "\n"
}

// Statement is what the user signs to accept the result of a workflow.
func (e Accepted) Statement(workflow string) string { return statement("accept", workflow, e) }

// Statement is what the user signs to waive findings of a workflow.
func (e Waived) Statement(workflow string) string { return statement("waive", workflow, e) }

// Statement is what the user signs to give a grant.
func (e Granted) Statement(grant string) string { return statement("authorize", grant, e) }

// Verifier returns why a signature over a statement does not count, or nil.
type Verifier func(statement, signature string) error

// Verified returns the consent at the strength that it has if its signature is checked.
func (c Consent) Verified(statement string, verify Verifier) Consent {
	if c.Strength != Signed {
		return c
	}
	err := verify(statement, c.Signature)
	if err == nil {
		return c
	}
	c.Rejected = err.Error()
	c.Strength = c.Unsigned
	if c.Strength == Signed { // a record cannot vouch for its own signature
		c.Strength = ""
	}
	return c
}

// Verified returns a copy of the state in which no consent is signed unless its signature counts.
func (s *State) Verified(verify Verifier) *State {
	checked := *s
	checked.Acceptances = slices.Clone(s.Acceptances)
	checked.Waivers = slices.Clone(s.Waivers)
	checked.Permissions = slices.Clone(s.Permissions)
	for i, a := range s.Acceptances {
		checked.Acceptances[i].Consent = a.Consent.Verified(a.Statement(s.ID), verify)
	}
	for i, w := range s.Waivers {
		checked.Waivers[i].Consent = w.Consent.Verified(w.Statement(s.ID), verify)
	}
	// Nothing else has a statement, so nothing else can be signed.
	for i, a := range s.Permissions {
		checked.Permissions[i].Consent = a.Consent.Verified("", verify)
	}
	checked.Authorization = withoutStatement(s.Authorization, verify)
	checked.AcceptedInAdvance = withoutStatement(s.AcceptedInAdvance, verify)
	checked.Fresh = withoutStatement(s.Fresh, verify)
	return &checked
}

// withoutStatement verifies an optional consent for which there is nothing to sign.
func withoutStatement(consent *Consent, verify Verifier) *Consent {
	if consent == nil {
		return nil
	}
	return new(consent.Verified("", verify))
}
