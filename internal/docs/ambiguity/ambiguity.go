// Package ambiguity finds wording that no test can check, in English, Chinese and Japanese.
package ambiguity

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/guide"
	"github.com/zl/zl/internal/text"
)

// VagueTerm is wording that no test can check.
type VagueTerm struct {
	Term     string `json:"term"`
	Category string `json:"category"`
}

// UnmarshalJSON also reads a term that is written as a bare string.
func (t *VagueTerm) UnmarshalJSON(data []byte) error {
	t.Category = "custom"
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &t.Term)
	}
	type plainFields VagueTerm
	return json.Unmarshal(data, (*plainFields)(t))
}

// Terms holds the vague terms of each language.
type Terms map[string][]VagueTerm

// BuiltIn returns the terms that zl knows by itself.
func BuiltIn() Terms {
	terms := Terms{}
	add := func(category, language string, words ...string) {
		for _, word := range words {
			terms[language] = append(terms[language], VagueTerm{Term: word, Category: category})
		}
	}
	add("subjective", "en", "appropriate", "user-friendly", "reasonable", "intuitive")
	add("subjective", "zh", "适当", "合理", "友好")
	add("subjective", "ja", "適切", "使いやすい", "妥当")
	add("optional-condition", "en", "as needed", "if possible", "where applicable")
	add("optional-condition", "zh", "酌情", "必要时", "视情况")
	add("optional-condition", "ja", "必要に応じて", "適宜", "場合によって")
	add("open-ended", "en", "etc.", "and so on", "tbd")
	add("open-ended", "zh", "等等", "待定")
	add("open-ended", "ja", "など", "未定")
	add("unquantified", "en", "fast", "sufficient", "quickly", "as soon as possible")
	add("unquantified", "zh", "足够", "快速", "尽快")
	add("unquantified", "ja", "十分", "高速", "速やかに")
	add("weak-obligation", "en", "ideally", "should try")
	add("weak-obligation", "zh", "尽量", "尽可能")
	add("weak-obligation", "ja", "なるべく", "できるだけ")
	for _, list := range terms {
		slices.SortFunc(list, func(a, b VagueTerm) int { return strings.Compare(a.Term, b.Term) })
	}
	return terms
}

// Finding is one use of a vague term.
type Finding struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Language string `json:"language"`
	VagueTerm
	Excerpt string `json:"excerpt"`
}

// Find returns the uses of the terms of each line's own language. English terms count only as whole words.
func Find(path string, lines []prose.Line, terms Terms) []Finding {
	var findings []Finding
	for _, line := range lines {
		findings = append(findings, findInLine(path, line, terms)...)
	}
	return findings
}

func findInLine(path string, line prose.Line, terms Terms) []Finding {
	const longestExcerpt = 160
	language := guide.Language(line.Text)
	lower := strings.ToLower(line.Text)
	var findings []Finding
	for _, vague := range terms[language] {
		if !strings.Contains(lower, strings.ToLower(vague.Term)) {
			continue
		}
		if language == "en" && !text.Quotes(line.Text, vague.Term) {
			continue
		}
		findings = append(findings, Finding{
			Path:      path,
			Line:      line.Number,
			Language:  language,
			VagueTerm: vague,
			Excerpt:   text.Clip(line.Text, longestExcerpt),
		})
	}
	slices.SortFunc(findings, func(a, b Finding) int { return strings.Compare(a.Term, b.Term) })
	return findings
}
