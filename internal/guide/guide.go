// Package guide recommends commands for a situation that is described in English, Chinese or Japanese.
package guide

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/text"
)

const mostAdvice = 3

// Advice is one recommendation.
type Advice struct {
	Scenario string   `json:"scenario"`
	Reason   string   `json:"reason"`
	Commands []string `json:"commands"`
}

// State is what is known of the project.
type State struct {
	Initialised bool
	// Steps is what the active workflow needs next, if there is one.
	Steps []string
}

// Languages lists the languages that advice comes in.
func Languages() []string { return []string{"en", "zh", "ja"} }

// Language guesses the language of a text from its script.
func Language(s string) string {
	isKana := func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) }
	isHan := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	switch {
	case strings.ContainsFunc(s, isKana):
		return "ja"
	case strings.ContainsFunc(s, isHan):
		return "zh"
	}
	return "en"
}

// Recommend gives up to three pieces of advice: what the project's state calls for, then what fits the question best.
func Recommend(question, language string, state State) []Advice {
	scenarios := fitting(question)
	switch {
	case !state.Initialised:
		adopt := adoption()
		scenarios = slices.DeleteFunc(scenarios, func(s scenario) bool { return slices.Equal(s.keywords, adopt.keywords) })
		scenarios = slices.Insert(scenarios, 0, adopt)
	case len(state.Steps) > 0:
		scenarios = slices.Insert(scenarios, 0, resumption(state.Steps))
	}
	var advice []Advice
	for _, s := range scenarios[:min(len(scenarios), mostAdvice)] {
		advice = append(advice, s.adviceIn(language))
	}
	return advice
}

// fitting returns the scenarios whose keywords the question uses, the best first, or all if it uses none.
func fitting(question string) []scenario {
	all := append(everydayScenarios(), adoption())
	var found []scenario
	for _, s := range all {
		if s.keywordsIn(question) > 0 {
			found = append(found, s)
		}
	}
	if len(found) == 0 {
		return all
	}
	slices.SortStableFunc(found, func(a, b scenario) int { return b.keywordsIn(question) - a.keywordsIn(question) })
	return found
}

func (s scenario) keywordsIn(question string) int {
	count := 0
	for _, keyword := range s.keywords {
		if text.Quotes(question, keyword) {
			count++
		}
	}
	return count
}

func (s scenario) adviceIn(language string) Advice {
	words, translated := s.wording[language]
	if !translated {
		words = s.wording["en"]
	}
	return Advice{Scenario: words.name, Reason: words.reason, Commands: s.commands}
}
