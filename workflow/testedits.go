package workflow

// TestEdits identifies findings of the tests gate. It maps a finding's key to a digest of
// the finding and of the edit to its test, so consent outlives edits to anything else.
type TestEdits map[string]string

// TestWaivers returns the consent that is tied to edits to tests, and not to the whole change.
// An acceptance of changed tests counts as a waiver of them.
func (s *State) TestWaivers() []Waived {
	var waivers []Waived
	for _, waiver := range s.Waivers {
		if len(waiver.Edits) > 0 {
			waivers = append(waivers, waiver)
		}
	}
	for _, accepted := range s.Acceptances {
		if len(accepted.ChangedTests) == 0 {
			continue
		}
		waivers = append(waivers, Waived{
			Gate:    "tests",
			Reason:  "they accepted the changed tests",
			Edits:   accepted.ChangedTests,
			Consent: accepted.Consent,
		})
	}
	return waivers
}
