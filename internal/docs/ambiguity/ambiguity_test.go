package ambiguity

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/zl/zl/internal/docs/prose"
)

func TestFind(t *testing.T) {
	tests := []struct {
		line string
		want []string
	}{
		{line: "It must be Fast, and cached as needed.", want: []string{"as needed", "fast"}},
		{line: "Breakfast is served at 7."},
		{line: "请尽快处理。", want: []string{"尽快"}},
		{line: "十分な速さで応答する。", want: []string{"十分"}},
		{line: "十分钟内处理。"}, // a Japanese term in a Chinese line
	}
	for _, test := range tests {
		var got []string
		for _, finding := range Find("a.md", []prose.Line{{Number: 1, Text: test.line}}, BuiltIn()) {
			got = append(got, finding.Term)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q has the terms %q, want %q", test.line, got, test.want)
		}
	}
}

func TestATermWithoutACategoryIsCustom(t *testing.T) {
	var got []VagueTerm
	if err := json.Unmarshal([]byte(`["soon", {"term": "nice"}, {"term": "big", "category": "size"}]`), &got); err != nil {
		t.Fatal(err)
	}
	want := []VagueTerm{{Term: "soon", Category: "custom"}, {Term: "nice", Category: "custom"}, {Term: "big", Category: "size"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
