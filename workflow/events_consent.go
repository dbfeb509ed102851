package workflow

// Amended widens a workflow, or gives it the authorization that it lacked.
type Amended struct {
	Intent  string   `json:"intent,omitempty"`
	Allow   []string `json:"allow,omitempty"`
	Consent Consent  `json:"consent"`
}

func (*Amended) eventType() string { return "amended" }
func (e *Amended) apply(s *State) {
	if e.Intent != "" {
		s.Intent = e.Intent
	}
	s.Allow = union(s.Allow, e.Allow)
	s.Authorization = &e.Consent
	s.resume()
}

// Decided is the decision record.
type Decided struct {
	Confirmed                []string `json:"confirmed"`
	Assumptions              []string `json:"assumptions"`
	Contradictions           []string `json:"contradictions"`
	OpenQuestions            []string `json:"openQuestions"`
	MaterialDecisionRequired bool     `json:"materialDecisionRequired"`
}

func (*Decided) eventType() string { return "decided" }
func (e *Decided) apply(s *State)  { s.Decisions = e }

// Unsettled reports whether the record holds anything that waits for the user.
func (e *Decided) Unsettled() bool {
	return e != nil && (len(e.Contradictions)+len(e.OpenQuestions) > 0 || e.MaterialDecisionRequired)
}

// Accepted is the user's yes to a result.
type Accepted struct {
	// Change is a digest of the change that was accepted.
	Change string `json:"change"`
	// Authored holds the digests of the files that were marked at the time, by gate.
	Authored map[string]string `json:"authored,omitempty"`
	// ChangedTests holds the changed expectations that the user agreed to with it.
	ChangedTests TestEdits `json:"changedTests,omitempty"`
	Consent      Consent   `json:"consent"`
}

func (*Accepted) eventType() string { return "accepted" }
func (e *Accepted) apply(s *State) {
	s.Acceptances = append(s.Acceptances, *e)
	s.resume()
}

// Waived is the user's leave to go on despite the findings of a gate.
type Waived struct {
	Gate     string   `json:"gate"`
	Reason   string   `json:"reason"`
	Change   string   `json:"change"`
	Findings []string `json:"findings"`
	// Edits holds those of the findings that stay waived when the change is no longer the same.
	Edits   TestEdits `json:"edits,omitempty"`
	Consent Consent   `json:"consent"`
}

func (*Waived) eventType() string { return "waived" }
func (e *Waived) apply(s *State) {
	s.Waivers = append(s.Waivers, *e)
	s.resume()
}

// Allowed adds one permission for one workflow.
type Allowed struct {
	Permission string `json:"permission"`
	// Workflow is set in a grant's ledger, for a workflow that is already complete.
	Workflow string  `json:"workflow,omitempty"`
	Consent  Consent `json:"consent"`
}

func (*Allowed) eventType() string { return "allowed" }
func (e *Allowed) apply(s *State)  { s.Permissions = append(s.Permissions, *e) }
