package trace

import (
	"fmt"
	"slices"
	"testing"
)

func TestParseReference(t *testing.T) {
	tests := []struct {
		written string
		want    string // empty if it is no reference
	}{
		{written: "docs/a.md", want: "docs/a.md"},
		{written: " ./docs/a.md:3 ", want: "docs/a.md:3"},
		{written: `docs\a.PDF：3-5`, want: "docs/a.PDF:3-5"},
		{written: "docs/a.md#L3-L5", want: "docs/a.md:3-5"},
		{written: "main.go:3"},
		{written: "https://example.invalid/a.md"},
		{written: "TICKET-7"},
	}
	for _, test := range tests {
		got, valid := ParseReference(test.written)
		if got.String() != test.want || valid != (test.want != "") {
			t.Errorf("ParseReference(%q) = %q, %v, want %q", test.written, got, valid, test.want)
		}
	}
}

func TestReferencesInText(t *testing.T) {
	exists := func(path string) bool { return slices.Contains([]string{"docs/a.md", "docs/Price List.csv"}, path) }
	tests := []struct {
		text string
		want string
	}{
		{text: "See docs/a.md:3, and docs/a.md:3 again.", want: "[docs/a.md:3]"},
		{text: "(docs/a.md:1,4)", want: "[docs/a.md:1 docs/a.md:4]"},
		{text: "[a.md:2](docs/a.md#L2)", want: "[docs/a.md:2]"},
		{text: "It is in docs/Price List.csv:1.", want: "[docs/Price List.csv:1]"},
		{text: "根据docs/a.md:2的规定", want: "[docs/a.md:2]"},
		{text: "https://example.invalid/docs/a.md:3", want: "[]"},
	}
	for _, test := range tests {
		if got, _ := References(test.text, exists); fmt.Sprint(got) != test.want {
			t.Errorf("References(%q) = %v, want %s", test.text, got, test.want)
		}
	}
}

func FuzzReferences(f *testing.F) {
	f.Add("At most 3万 yen [docs/a.md:3-4], see `docs/仕様（第2版）.md:1` and docs/b.csv:1,2.")
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := References(text, func(string) bool { return true })
		if parsed, valid := ParseReference(text); valid {
			found = append(found, parsed)
		}
		for _, reference := range found {
			if reference.Path == "" || reference.Line < 0 {
				t.Errorf("%q holds the reference %+v", text, reference)
			}
		}
	})
}
