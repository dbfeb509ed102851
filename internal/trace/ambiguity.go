package trace

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/guide"
	"github.com/zl/zl/internal/text"
)

// VagueTerm is wording that no test can check.
type VagueTerm struct {
	Term     string `json:"term"`
	Category string `json:"category"`
}

// VagueTerms returns the built-in terms, by language.
func VagueTerms() map[string][]VagueTerm {
	terms := map[string][]VagueTerm{}
	for category, byLanguage := range map[string][3]string{
		"subjective":         {"appropriate,user-friendly,reasonable,intuitive", "适当,合理,友好", "適切,使いやすい,妥当"},
		"optional-condition": {"as needed,if possible,where applicable", "酌情,必要时,视情况", "必要に応じて,適宜,場合によって"},
		"open-ended":         {"etc.,and so on,tbd", "等等,待定", "など,未定"},
		"unquantified":       {"fast,sufficient,quickly,as soon as possible", "足够,快速,尽快", "十分,高速,速やかに"},
		"weak-obligation":    {"ideally,should try", "尽量,尽可能", "なるべく,できるだけ"},
	} {
		for i, language := range guide.Languages() {
			for term := range strings.SplitSeq(byLanguage[i], ",") {
				terms[language] = append(terms[language], VagueTerm{term, category})
			}
		}
	}
	for _, list := range terms {
		slices.SortFunc(list, func(a, b VagueTerm) int { return strings.Compare(a.Term, b.Term) })
	}
	return terms
}

// Ambiguity is one use of a vague term.
type Ambiguity struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Language string `json:"language"`
	VagueTerm
	Excerpt string `json:"excerpt"`
}

// Ambiguities finds the vague terms of each line's own language. English terms count as whole words.
func Ambiguities(path string, lines []extract.Line, terms map[string][]VagueTerm) []Ambiguity {
	var found []Ambiguity
	for _, line := range lines {
		language, lower, start := guide.Language(line.Text), strings.ToLower(line.Text), len(found)
		for _, vague := range terms[language] {
			if strings.Contains(lower, strings.ToLower(vague.Term)) && (language != "en" || text.Quotes(line.Text, vague.Term)) {
				found = append(found, Ambiguity{path, line.Number, language, vague, text.Clip(line.Text, 160)})
			}
		}
		slices.SortFunc(found[start:], func(a, b Ambiguity) int { return strings.Compare(a.Term, b.Term) })
	}
	return found
}

// UnmarshalJSON also reads a term that is written as a bare string.
func (t *VagueTerm) UnmarshalJSON(data []byte) error {
	type fields VagueTerm
	if t.Category = "custom"; data[0] == '"' {
		return json.Unmarshal(data, &t.Term)
	}
	return json.Unmarshal(data, (*fields)(t))
}
