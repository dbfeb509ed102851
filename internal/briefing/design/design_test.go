package design

import "testing"

func TestDecide(t *testing.T) {
	styled, tokens := []string{"src/app.css"}, []string{"src/app.css", "src/styles/tokens.css"}
	for name, test := range map[string]struct {
		facts Facts
		mode  string
		asks  bool
	}{
		"nothing to go by":           {Facts{Request: "tidy it"}, evolve, true},
		"a public page":              {Facts{Request: "做一个落地页"}, create, false},
		"a denied public page":       {Facts{Request: "this is not a landing page"}, evolve, true},
		"a word inside another":      {Facts{Request: "a badminton page"}, evolve, true},
		"a working screen":           {Facts{Request: "管理画面を直す", Paths: tokens}, system, false},
		"existing code":              {Facts{Request: "a landing page", Paths: styled}, evolve, false},
		"scaffolding":                {Facts{Request: "a landing page", Paths: styled, NewProject: true}, create, false},
		"design tokens":              {Facts{Request: "a landing page", Paths: tokens}, preserve, false},
		"tokens that are no design":  {Facts{Request: "a landing page", Paths: []string{"src/auth/tokens.ts"}}, create, false},
		"a redesign within a system": {Facts{Request: "重新设计首页", Paths: tokens}, evolve, true},
		"a design to leave alone":    {Facts{Request: "don't change the design of the dashboard"}, preserve, false},
		"a design to drop":           {Facts{Request: "do not keep the existing design; start from scratch", Paths: tokens}, create, false},
		"the manifest over the code": {Facts{Configured: create, Paths: tokens}, create, false},
		"the user over the manifest": {Facts{Request: "keep the existing design", Configured: create}, preserve, false},
		"the flag over the words":    {Facts{Request: "keep the existing design", Asked: system}, system, false},
	} {
		if d := Decide(test.facts); d.Mode != test.mode || d.NeedsClarification != test.asks {
			t.Errorf("%s: %s, asking %v", name, d.Mode, d.NeedsClarification)
		}
	}
}
