package guide

import "testing"

func TestTheFirstAdvice(t *testing.T) {
	ready := State{Initialised: true}
	tests := []struct {
		question string
		state    State
		want     string
	}{
		{question: "review the risk of this fix", state: ready, want: "A review"},
		{question: "バグを調査したい", state: ready, want: "不具合の調査"},
		{question: "这是保密项目", state: ready, want: "保密项目"},
		{question: "fix a bug", state: State{}, want: "Adopting zl"},
		{question: "fix a bug", state: State{Initialised: true, Steps: []string{"zl check"}}, want: "Work in progress"},
	}
	for _, test := range tests {
		if advice := Recommend(test.question, Language(test.question), test.state); advice[0].Scenario != test.want {
			t.Errorf("%q in %+v gets %+v, want %q first", test.question, test.state, advice, test.want)
		}
	}
}

func TestAdoptionIsAdvisedOnce(t *testing.T) {
	if advice := Recommend("install", "en", State{}); len(advice) != 1 {
		t.Errorf("got %+v", advice)
	}
}

func TestEveryScenarioIsWordedInEveryLanguage(t *testing.T) {
	for _, s := range append(everydayScenarios(), adoption(), resumption(nil)) {
		for _, language := range Languages() {
			if words := s.wording[language]; words.name == "" || words.reason == "" {
				t.Errorf("%q has no wording in %s", s.wording["en"].name, language)
			}
		}
	}
}
