package answer

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/prose"
)

var documents = map[string][]string{
	"docs/r.md": {
		"Refunds above 30,000 yen need approval.",
		"The policy starts on 2026-04-01.",
		"The fee is 15%.",
		"Support closes at 17:30, after three calls.",
		"退款期限为七天，手续费为百分之五。",
	},
	"docs/仕様（第2版）.md":     {"12"},
	"docs/Price List.csv": {"tea | 7"},
}

func exists(name string) bool { return documents[name] != nil }

func read(name string) ([]prose.Line, error) {
	if !exists(name) {
		return nil, fs.ErrNotExist
	}
	var lines []prose.Line
	for i, text := range documents[name] {
		lines = append(lines, prose.Line{Number: i + 1, Text: text})
	}
	return lines, nil
}

func TestAnAnswerThatItsCitationsBearOutHasNoIssue(t *testing.T) {
	for _, answer := range []string{
		"Limit is 30,000. (docs/r.md:1) Fee is 15%. (docs/r.md:3)",
		"2026年4月1日から (docs/r.md:2)",
		"### 1. Limit\n30,000 (docs/r.md:1)\n**2. Fee** 15% (docs/r.md:3)",
		"(1) limit 30,000 (docs/r.md:1, page 2); (2) fee 15% (docs/r.md:3)",
		"30,000 and 15% (docs/r.md:1,3)",
		"期限7天，5%（docs/r.md:5）",
		"3 calls until 5:30 pm (docs/r.md:4)",
		"Limit 30,000 ([r.md:1](docs/r.md#L1))",
		"12 (docs/仕様（第2版）.md:1)",
		"It is 7 (docs/Price List.csv:1)",
		"It is 7 (`docs/Price List.csv:1`)",
	} {
		if cited, issues := Audit(answer, exists, read); len(cited) == 0 || len(issues) > 0 {
			t.Errorf("%q cites %v, with issues %v", answer, cited, issues)
		}
	}
}

func TestAnAnswerIsHeldToWhatItCites(t *testing.T) {
	tests := []struct {
		answer string
		want   string
	}{
		{answer: "Limit is 15 yen (docs/r.md:1). Fee is 30,000% (docs/r.md:3).", want: "does not support the number 15"},
		{answer: "starts 2026-01-04 (docs/r.md:2)", want: "does not support the date 2026-01-04"},
		{answer: "期限8天（docs/r.md:5）", want: "does not support the number 8"},
		{answer: "999 (docs/仕様（第2版）.md:1)", want: "does not support the number 999"},
		{answer: "It says so (docs/r.md:99)", want: "docs/r.md:99 has no text"},
		{answer: "It says so (docs/gone.md:1)", want: fs.ErrNotExist.Error()},
	}
	for _, test := range tests {
		_, issues := Audit(test.answer, exists, read)
		if !slices.ContainsFunc(issues, func(issue Issue) bool { return issue.Detail == test.want }) {
			t.Errorf("%q has the issues %v, want %q", test.answer, issues, test.want)
		}
	}
}

func TestANumberIsStatedByItsValue(t *testing.T) {
	for _, passage := range []string{"up to 30,000 yen", "30000", "上限は３００００円", "3万円", "三万元", "30k", "30 thousand"} {
		if !States(passage, "30,000") {
			t.Errorf("%q does not state 30,000", passage)
		}
	}
	for _, passage := range []string{"130,000", "30,0001", "300,000", "13万", "30,000.5", "3万5000", "QA-30000"} {
		if States(passage, "30,000") {
			t.Errorf("%q states 30,000", passage)
		}
	}
}

func FuzzAudit(f *testing.F) {
	f.Add("At most 3万5千 or ３０，０００.5 yen from 2026-04-01 [docs/r.md:3-4]. 万一, 十分.")
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := numbers(text)
		for _, value := range values {
			if value == "" || strings.Trim(value, "0123456789.") != "" {
				t.Errorf("%q holds the value %q", text, value)
			}
		}
		States(text, text)
		_, issues := Audit(text, exists, read)
		for _, issue := range issues {
			if issue.Citation == "" {
				t.Errorf("%q has an issue about no citation: %v", text, issue)
			}
		}
	})
}
