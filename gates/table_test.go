package gates

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/zl/zl/planning"
)

var update = flag.Bool("update", false, "write the generated files again")

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The gates that the manifest may name are generated from the table.
func TestGeneratedGateSettingsAreCurrent(t *testing.T) {
	var settings []string
	for _, d := range table() {
		switch {
		case d.takesNoLevel:
		case d.level == alwaysBlocks:
			settings = append(settings, fmt.Sprintf(`        %q: { "enum": ["block"] }`, d.id))
		default:
			settings = append(settings, fmt.Sprintf(`        %q: { "$ref": "#/$defs/level" }`, d.id))
		}
	}
	const file = "../schemas/manifest.schema.json"
	schema := readFile(t, file)
	place := regexp.MustCompile(`(?s)\n    "gates": \{.*?"properties": \{\n(.*?)\n      \}\n`).FindStringSubmatchIndex(schema)
	if place == nil {
		t.Fatalf("%s has no list of gates", file)
	}
	want := schema[:place[2]] + strings.Join(settings, ",\n") + schema[place[3]:]
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if readFile(t, file) != want {
		t.Errorf("%s is out of date; run: go test ./gates -run Generated -update", file)
	}
}

func TestTheSettingsKnowEachGatesDefaultLevel(t *testing.T) {
	for _, d := range table() {
		blocksBySettings := planning.Policy{}.Level(d.id) == "block"
		if blocksBySettings != (d.level >= blocks) {
			t.Errorf("%s: the settings and the table disagree on whether it blocks; a new gate only advises", d.id)
		}
	}
}

func TestTheManualNamesEachGate(t *testing.T) {
	manual := readFile(t, "../docs/gates.md") + readFile(t, "../docs/review.md")
	for _, d := range table() {
		if !regexp.MustCompile("(?m)^\\|[^|]*`" + d.id + "`").MatchString(manual) {
			t.Errorf("docs/gates.md has no row for %s", d.id)
		}
	}
}
