package datafile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zl/zl/internal/base/fault"
)

// aliasBomb is a short file in which each line holds nine copies of the one before.
func aliasBomb() string {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		copies := strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, copies)
	}
	return bomb
}

func TestMistakesNameTheirFileAndLine(t *testing.T) {
	tests := []struct{ file, source, want string }{
		{file: "m.json", source: "{\n\"version\": 1,\n}", want: "m.json:2: stray comma"},
		{file: "m.JSON", source: "{\n\t\"version\": 1,\n}", want: "m.JSON:2: stray comma"},
		{file: "m.json", source: "{\n\"version\": 1,\n\"version\": 1}", want: `m.json:3: the key "version" is given twice`},
		{file: "m.json", source: "", want: "m.json:1: unexpected end"},
		{file: "m.json", source: "{\n<<<<<<< HEAD\n}", want: "m.json:2: a merge conflict"},
		{file: "m.json", source: strings.Repeat("[", 100_000), want: "limit of 64 levels"},
		{file: "m.yml", source: "checks:\n\ttest: x\n", want: "m.yml:2: a tab"},
		{file: "m.yml", source: "a: 1\nb:\u00a02\nc: 3\n", want: "m.yml:2: a no-break"},
		{file: "m.yml", source: "version: 1\n---\nchecks: {}\n", want: "m.yml:2: a second YAML document"},
		{
			file:   "m.yml",
			source: "checks:\n  test:\n    run: x\n    timeout: 600\n",
			want:   `m.yml:4: checks.test.timeout: "600" is not a duration`,
		},
		{file: "m.yml", source: "checks:\n  test:\n    paths: [a]\n", want: "m.yml:2: checks.test: missing property 'run'"},
		{file: "m.yml", source: "gates:\n  policy: off\n", want: "m.yml:2: gates.policy: unknown value"},
		{file: "m.yml", source: "version: 2\n", want: "m.yml:1: version"},
		{file: "m.yml", source: "a: " + strings.Repeat("[", 70) + strings.Repeat("]", 70), want: "limit of 64 levels"},
		{file: "m.yml", source: "a: &a [*a]", want: "limit"},
		{file: "m.yml", source: aliasBomb(), want: "limit of 1 MiB"},
		{file: "m.yml", source: strings.Repeat("#", maxBytes+1), want: "limit of 1 MiB"},
	}
	for _, test := range tests {
		_, err := Load(test.file, []byte(test.source), "manifest", &struct{}{})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60q: %v, want %s", test.source, err, test.want)
		}
	}
}

func TestScalarsKeepTheirSpelling(t *testing.T) {
	const source = `checks:
  a: &a {run: true, paths: 1.10, tests: on}
  b: {<<: *a, run: 007}
`
	var got struct {
		Checks map[string]struct {
			Run   string
			Paths []string
			Tests bool
		}
	}
	if _, err := Load("m.yml", []byte(source), "manifest", &got); err != nil {
		t.Fatal(err)
	}
	if want := "map[a:{true [1.10] true} b:{007 [1.10] true}]"; fmt.Sprint(got.Checks) != want {
		t.Errorf("got %v, want %s", got.Checks, want)
	}
}

func TestSetChangesOnlyItsKey(t *testing.T) {
	tests := []struct{ file, source, want string }{
		{file: "m.yml", source: "# mine\nprivacy:\n    lock: 'no' # why\n", want: "# mine\nprivacy:\n    lock: true # why\n"},
		{file: "m.yml", source: "privacy:\r\n    other: 1\r\nz: 1", want: "privacy:\r\n    lock: true\r\n    other: 1\r\nz: 1\r\n"},
		{file: "m.yml", source: "privacy: {other: 1}\n", want: "privacy: {lock: true, other: 1}\n"},
		{file: "m.yml", source: "a: 1 # mine\n", want: "a: 1 # mine\nprivacy:\n  lock: true\n"},
		{
			file:   "m.json",
			source: "{\n  \"z\": 1.50,\n  \"privacy\": {\n    \"a\": 1\n  }\n}\n",
			want:   "{\n  \"z\": 1.50,\n  \"privacy\": {\n    \"a\": 1,\n    \"lock\": true\n  }\n}\n",
		},
		{file: "m.json", source: `{"privacy": {}}`, want: `{"privacy": {"lock": true}}`},
	}
	for _, test := range tests {
		got, err := Set(test.file, []byte(test.source), []string{"privacy", "lock"}, true)
		if err != nil || string(got) != test.want {
			t.Errorf("%q became %q (%v), want %q", test.source, got, err, test.want)
		}
	}
}

func TestSetRefusesWhatItCannotEdit(t *testing.T) {
	tests := []struct{ file, source string }{
		{file: "m.json", source: `{"privacy": `},
		{file: "m.yml", source: "a: 1\rb: 2\rprivacy:\r  lock: false\r"},
	}
	for _, test := range tests {
		got, err := Set(test.file, []byte(test.source), []string{"privacy", "lock"}, true)
		if !fault.Is(err, "cannot_edit") {
			t.Errorf("%q became %q (%v)", test.source, got, err)
		}
	}
}
