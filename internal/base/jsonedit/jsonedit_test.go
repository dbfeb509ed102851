package jsonedit

import (
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

func drawOne(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawSpace(t *rapid.T) string {
	return drawOne(t, "space", "", " ", "\n", "\n\t", " // a, note\n  ", "/* } */")
}

// drawContainer puts some of the entries between a pair of brackets.
func drawContainer(t *rapid.T, brackets string, entries ...string) string {
	entries = slices.DeleteFunc(entries, func(string) bool { return rapid.Bool().Draw(t, "left out") })
	for i := range entries {
		entries[i] = drawSpace(t) + entries[i] + drawSpace(t)
	}
	inside := strings.Join(entries, ",")
	if len(entries) > 0 {
		inside += drawOne(t, "trailing comma", "", ",")
	}
	return brackets[:1] + inside + drawSpace(t) + brackets[1:]
}

// drawSettings draws a file as someone might keep it, with or without the containers that zl needs.
func drawSettings(t *rapid.T) string {
	stop := drawContainer(t, "[]", `{"command": "theirs"}`, `1.50`)
	hooks := drawContainer(t, "{}", `"Stop": `+stop, `"Other": []`)
	servers := drawContainer(t, "{}", `"a": {}`)
	root := drawContainer(t, "{}", `"z": "\u00e9"`, `"hooks":`+hooks, `"servers": `+servers)
	source := drawOne(t, "start", "", "\uFEFF", "// mine\n") + root + drawOne(t, "end", "", "\n")
	return drawOne(t, "file", source, source, strings.ReplaceAll(source, "\n", "\r\n"), "")
}

func addAll(t *rapid.T, source string, entries []Entry) string {
	for _, entry := range entries {
		added, err := entry.Add(source)
		if err != nil || !entry.Has(added) {
			t.Fatalf("%q became %q (%v)", source, added, err)
		}
		source = added
	}
	return source
}

func TestRemovingGivesBackTheOriginalBytes(t *testing.T) {
	isOurs := func(element []byte) bool { return strings.Contains(string(element), "zl") }
	entries := []Entry{
		{In: []string{"hooks", "Start"}, Value: "zl", Is: isOurs},
		{In: []string{"hooks", "Stop"}, Value: []string{"zl"}, Is: isOurs},
		{In: []string{"servers"}, Key: "zl", Value: 1},
	}
	rapid.Check(t, func(t *rapid.T) {
		original := drawSettings(t)
		installed := addAll(t, original, entries)
		if again := addAll(t, installed, entries); again != installed {
			t.Fatalf("adding again made %q of %q", again, installed)
		}
		plain, err := hujson.Standardize([]byte(strings.TrimPrefix(installed, "\uFEFF")))
		if err != nil || strings.Count(string(plain), "zl") != len(entries) {
			t.Fatalf("%v in:\n%s", err, installed)
		}

		removed := installed
		for _, entry := range slices.Backward(entries) {
			removed, err = entry.Remove(removed)
			if err != nil {
				t.Fatal(err)
			}
		}
		if removed != original {
			t.Fatalf("%q\nbecame %q\nand then %q", original, installed, removed)
		}
	})
}
