package design

import "testing"

func TestDecide(t *testing.T) {
	styled := []string{"src/app.css"}
	tokens := []string{"src/app.css", "src/styles/tokens.css"}
	tests := map[string]struct {
		facts Facts
		mode  string
		asks  bool
	}{
		"nothing to go by": {
			facts: Facts{Request: "tidy it"},
			mode:  evolve,
			asks:  true,
		},
		"a public page": {
			facts: Facts{Request: "做一个落地页"},
			mode:  create,
		},
		"a denied public page": {
			facts: Facts{Request: "this is not a landing page"},
			mode:  evolve,
			asks:  true,
		},
		"a word inside another": {
			facts: Facts{Request: "a badminton page"},
			mode:  evolve,
			asks:  true,
		},
		"a working screen": {
			facts: Facts{Request: "管理画面を直す", Paths: tokens},
			mode:  system,
		},
		"existing code": {
			facts: Facts{Request: "a landing page", Paths: styled},
			mode:  evolve,
		},
		"scaffolding": {
			facts: Facts{Request: "a landing page", Paths: styled, NewProject: true},
			mode:  create,
		},
		"design tokens": {
			facts: Facts{Request: "a landing page", Paths: tokens},
			mode:  preserve,
		},
		"tokens that are no design": {
			facts: Facts{Request: "a landing page", Paths: []string{"src/auth/tokens.ts"}},
			mode:  create,
		},
		"a redesign within a system": {
			facts: Facts{Request: "重新设计首页", Paths: tokens},
			mode:  evolve,
			asks:  true,
		},
		"a design to leave alone": {
			facts: Facts{Request: "don't change the design of the dashboard"},
			mode:  preserve,
		},
		"a design to drop": {
			facts: Facts{Request: "do not keep the existing design; start from scratch", Paths: tokens},
			mode:  create,
		},
		"the manifest over the code": {
			facts: Facts{Configured: create, Paths: tokens},
			mode:  create,
		},
		"the user over the manifest": {
			facts: Facts{Request: "keep the existing design", Configured: create},
			mode:  preserve,
		},
		"the flag over the words": {
			facts: Facts{Request: "keep the existing design", Asked: system},
			mode:  system,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			d := Decide(test.facts)
			if d.Mode != test.mode || d.NeedsClarification != test.asks {
				t.Errorf("got %s, asking %v; want %s, asking %v", d.Mode, d.NeedsClarification, test.mode, test.asks)
			}
		})
	}
}

func TestCurrentPhase(t *testing.T) {
	for state, want := range map[string]string{
		"current_phase: Checkout flow\n":    "checkout-flow",
		"- **current_phase**: \"02-pay\"\n": "02-pay",
		"current_phase: None\n":             "",
		"current_phase:\nnext: later\n":     "",
		"# State\n":                         "",
	} {
		if got := currentPhase(state); got != want {
			t.Errorf("%q: got %q, want %q", state, got, want)
		}
	}
}
