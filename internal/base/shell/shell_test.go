package shell

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestIncludes(t *testing.T) {
	for command, want := range map[string]bool{
		"npm test": true, `npm  "test"`: true, "npm run lint && npm test && echo ok": true,
		"npm test || true": false, "npm test --dry-run": false, "true; npm test": false, "npm test | cat": false,
		"echo npm test": false, "! npm test": false, "SKIP=1 npm test": false, "npm test &": false, "": false, "'npm test'": false,
	} {
		if Includes(command, "npm test") != want {
			t.Errorf("Includes(%q) is %v", command, !want)
		}
	}
}

func TestFilledWordsStayData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringOfN(rapid.RuneFrom([]rune("a 返'\"$`\\;&|*(){}#\n~=")), 1, 12, -1).Draw(t, "word")
		template := rapid.SampledFrom([]string{"run {x} end", "run '{x}' end", `run "{x}" end`}).Draw(t, "template")
		calls, err := Calls(Fill(template, "{x}", []string{word}))
		if err != nil || len(calls) != 1 || !slices.Equal(calls[0].Args(), []string{"run", word, "end"}) {
			t.Fatalf("calls %v, %v", calls, err)
		}
	})
}
