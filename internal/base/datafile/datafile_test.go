package datafile

import (
	"fmt"
	"strings"
	"testing"
)

func TestMistakesNameTheirFileAndLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, test := range [][3]string{
		{"m.json", "{\n\"version\": 1,\n}", "m.json:2: stray comma"},
		{"m.json", "{\n\"version\": 1,\n\"version\": 1}", `m.json:3: the key "version" is given twice`},
		{"m.json", "", "m.json:1: unexpected end"},
		{"m.json", "{\n<<<<<<< HEAD\n}", "m.json:2: a merge conflict"},
		{"m.json", strings.Repeat("[", 100_000), "limit of 64 levels"},
		{"m.yml", "checks:\n\ttest: x\n", "m.yml:2: a tab"},
		{"m.yml", "a: 1\nb:\u00a02\nc: 3\n", "m.yml:2: a no-break"},
		{"m.yml", "version: 1\n---\nchecks: {}\n", "m.yml:2: a second YAML document"},
		{"m.yml", "checks:\n  test:\n    run: x\n    timeout: 600\n", `m.yml:4: checks.test.timeout: "600" is not a duration`},
		{"m.yml", "checks:\n  test:\n    paths: [a]\n", "m.yml:2: checks.test: missing property 'run'"},
		{"m.yml", "gates:\n  policy: off\n", "m.yml:2: gates.policy: unknown value"},
		{"m.yml", "version: 2\n", "m.yml:1: version"},
		{"m.yml", "a: " + strings.Repeat("[", 70) + strings.Repeat("]", 70), "limit of 64 levels"},
		{"m.yml", "a: &a [*a]", "limit"},
		{"m.yml", bomb, "limit of 1 MiB"},
		{"m.yml", strings.Repeat("#", 1<<20+1), "limit of 1 MiB"},
	} {
		if _, err := Load(test[0], []byte(test[1]), "manifest", &struct{}{}); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%.60q: %v, want %s", test[1], err, test[2])
		}
	}
}

func TestScalarsKeepTheirSpelling(t *testing.T) {
	var got struct {
		Checks map[string]struct {
			Run   string
			Paths []string
			Tests bool
		}
	}
	_, err := Load("m.yml", []byte("checks:\n  a: &a {run: true, paths: 1.10, tests: on}\n  b: {<<: *a, run: 007}\n"), "manifest", &got)
	if want := "map[a:{true [1.10] true} b:{007 [1.10] true}]"; err != nil || fmt.Sprint(got.Checks) != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSetChangesOnlyItsKey(t *testing.T) {
	for _, test := range [][3]string{
		{"m.yml", "# mine\nprivacy:\n    lock: 'no' # why\n", "# mine\nprivacy:\n    lock: true # why\n"},
		{"m.yml", "privacy:\r\n    other: 1\r\nz: 1", "privacy:\r\n    lock: true\r\n    other: 1\r\nz: 1\r\n"},
		{"m.yml", "privacy: {other: 1}\n", "privacy: {lock: true, other: 1}\n"},
		{"m.yml", "a: 1 # mine\n", "a: 1 # mine\nprivacy:\n  lock: true\n"},
		{"m.json", "{\n  \"z\": 1.50,\n  \"privacy\": {\n    \"a\": 1\n  }\n}\n",
			"{\n  \"z\": 1.50,\n  \"privacy\": {\n    \"a\": 1,\n    \"lock\": true\n  }\n}\n"},
		{"m.json", `{"privacy": {}}`, `{"privacy": {"lock": true}}`},
	} {
		if got, err := Set(test[0], []byte(test[1]), []string{"privacy", "lock"}, true); err != nil || string(got) != test[2] {
			t.Errorf("%q became %q, %v", test[1], got, err)
		}
	}
}
