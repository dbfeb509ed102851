package shell

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestIncludes(t *testing.T) {
	tests := map[string]bool{
		"npm test":                            true,
		`npm  "test"`:                         true,
		"npm run lint && npm test && echo ok": true,
		"npm test || true":                    false,
		"npm test --dry-run":                  false,
		"true; npm test":                      false,
		"npm test | cat":                      false,
		"echo npm test":                       false,
		"! npm test":                          false,
		"SKIP=1 npm test":                     false,
		"npm test &":                          false,
		"'npm test'":                          false,
		"":                                    false,
	}
	for command, want := range tests {
		if got := Includes(command, "npm test"); got != want {
			t.Errorf("Includes(%q) is %v", command, got)
		}
	}
}

func TestFilledWordsStayData(t *testing.T) {
	words := rapid.StringOfN(rapid.RuneFrom([]rune("a 返'\"$`\\;&|*(){}#\n~=")), 1, 12, -1)
	templates := rapid.SampledFrom([]string{"run {x} end", "run '{x}' end", `run "{x}" end`})
	rapid.Check(t, func(t *rapid.T) {
		word := words.Draw(t, "word")
		calls, err := Calls(Fill(templates.Draw(t, "template"), "{x}", []string{word}))
		if err != nil || len(calls) != 1 || !slices.Equal(calls[0].Args(), []string{"run", word, "end"}) {
			t.Fatalf("calls %v, %v", calls, err)
		}
	})
}

func TestAnalyseFindsTheFilesThatACommandChanges(t *testing.T) {
	tests := []struct {
		command         string
		writes, removes []string
	}{
		{command: "cd a && echo 1 > b 2> /dev/null", writes: []string{"a/b"}},
		{command: "(cd a; rm b); rm c", removes: []string{"a/b", "c"}},
		{command: "pushd a; touch b; popd; touch c", writes: []string{"a/b", "c"}},
		{command: "cd $HOME; rm a"},
		{command: "sudo -u dev env A=1 timeout 5 mv a b/", writes: []string{"b/a"}, removes: []string{"a"}},
		{command: "bash -ec 'rm a'; echo rm b | sh; sh <<< 'rm c'", removes: []string{"a", "b", "c"}},
		{command: "sed -i '' s/a/b/ c; sed s/a/b/ d", writes: []string{"c"}},
		{command: "git rm a; git rm --cached b; command -v rm c", removes: []string{"a"}},
		{command: `find . -exec cp -t a b {} \;`, writes: []string{"a/b"}},
	}
	for _, test := range tests {
		effects, err := Analyse(test.command)
		if err != nil || !slices.Equal(effects.Writes, test.writes) || !slices.Equal(effects.Removes, test.removes) {
			t.Errorf("%s writes %q and removes %q (%v)", test.command, effects.Writes, effects.Removes, err)
		}
	}
}
