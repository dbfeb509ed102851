package jsonedit

import (
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

// settings draws a file as someone might keep it, with or without the containers that zl needs.
func settings(t *rapid.T) string {
	space := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\n\t", " // a, note\n  ", "/* } */"}).Draw(t, "space")
	}
	container := func(open, closing string, entries ...string) string {
		entries = slices.DeleteFunc(entries, func(string) bool { return rapid.Bool().Draw(t, "left out") })
		for i := range entries {
			entries[i] = space() + entries[i] + space()
		}
		inside := strings.Join(entries, ",")
		if len(entries) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			inside += ","
		}
		return open + inside + space() + closing
	}
	stop := container("[", "]", `{"command": "theirs"}`, `1.50`)
	source := container("{", "}", `"z": "\u00e9"`, `"hooks":`+container("{", "}", `"Stop": `+stop, `"Other": []`),
		`"servers": `+container("{", "}", `"a": {}`))
	source = rapid.SampledFrom([]string{"", "\uFEFF", "// mine\n"}).Draw(t, "start") + source +
		rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
	return rapid.SampledFrom([]string{source, source, strings.ReplaceAll(source, "\n", "\r\n"), ""}).Draw(t, "file")
}

func TestRemovingGivesBackTheOriginalBytes(t *testing.T) {
	isOurs := func(element []byte) bool { return strings.Contains(string(element), "zl") }
	entries := []Entry{{In: []string{"hooks", "Start"}, Value: "zl", Is: isOurs},
		{In: []string{"hooks", "Stop"}, Value: []string{"zl"}, Is: isOurs},
		{In: []string{"servers"}, Key: "zl", Value: 1}}
	rapid.Check(t, func(t *rapid.T) {
		original := settings(t)
		edited := original
		var err error
		for _, entry := range append(entries, entries...) {
			edited, err = entry.Add(edited)
			if err != nil || !entry.Has(edited) {
				t.Fatalf("%v in:\n%s", err, edited)
			}
		}
		plain, err := hujson.Standardize([]byte(strings.TrimPrefix(edited, "\uFEFF")))
		if err != nil || strings.Count(string(plain), "zl") != len(entries) {
			t.Fatalf("%v in:\n%s", err, edited)
		}
		installed := edited
		for _, entry := range slices.Backward(entries) {
			edited, err = entry.Remove(edited)
			if err != nil {
				t.Fatal(err)
			}
		}
		if edited != original {
			t.Fatalf("%q\nbecame %q\nand then %q", original, installed, edited)
		}
	})
}
