package policy

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/zl/zl/planning"
)

func snapshotOf(t rapid.TB, manifest string) Snapshot {
	settings, err := planning.ParseSettings(func(name string) ([]byte, error) {
		if name != planning.ManifestFile {
			return nil, fs.ErrNotExist
		}
		return []byte(manifest), nil
	})
	if err != nil {
		t.Fatalf("%v in:\n%s", err, manifest)
	}
	return NewSnapshot(settings.Policy, nil)
}

var sections = []string{
	"checks:\n  test: {run: 'go test ./... # all', paths: ['src/**'], timeout: 90s}\n  lint: {run: true}\n",
	"tests: {known_failing: [A, B], files: ['e2e/**']}\n",
	"gates: {regression: block, docs: off}\n",
	"consent: {minimum: quoted}\n",
	"workflow: {mode: autonomous, auto_advance: true, small_change_lines: 10}\n",
	"document_policy: strict\n",
	"privacy: {allowed_hosts: [a, b]}\n",
}

func TestReformattingNeverChangesTheHash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chosen := rapid.SliceOfNDistinct(rapid.SampledFrom(sections), 1, -1, rapid.ID).Draw(t, "sections")
		reformatted := strings.Join(rapid.Permutation(chosen).Draw(t, "order"), "\n# a comment\n")
		reformatted = strings.NewReplacer("[A, B]", "[B, A, B]", "90s", "1m30s", "block", "BLOCK").Replace(reformatted)
		var value any
		if err := yaml.Unmarshal([]byte(reformatted), &value); err != nil {
			t.Fatal(err)
		}
		asYAML, _ := yaml.Marshal(value)
		asJSON, _ := json.MarshalIndent(value, "", strings.Repeat(" ", rapid.IntRange(0, 4).Draw(t, "indent")))
		reformatted = rapid.SampledFrom([]string{reformatted, string(asYAML), string(asJSON)}).Draw(t, "style")
		if rapid.Bool().Draw(t, "windows") {
			reformatted = "\uFEFF" + strings.ReplaceAll(reformatted, "\n", "\r\n")
		}
		want := snapshotOf(t, strings.Join(chosen, ""))
		if got := snapshotOf(t, reformatted); got.Hash() != want.Hash() {
			t.Fatalf("differences: %v", Diff(want, got))
		}
		if snapshotOf(t, strings.Join(chosen[1:], "")).Hash() == want.Hash() {
			t.Fatalf("the hash ignores %s", chosen[0])
		}
	})
}

func TestWhatLoosens(t *testing.T) {
	const check = "checks: {a: {run: x}}"
	tests := []struct{ strict, loose string }{
		{strict: check},
		{strict: check, loose: "checks: {a: {run: x, paths: [src]}}"},
		{strict: check, loose: "checks: {a: {run: x, tests: false}}"},
		{strict: "gates: {regression: block}"},
		{strict: "gates: {tests: block}"},
		{strict: "gates: {docs: block}", loose: "gates: {docs: warn}"},
		{strict: "document_policy: strict"},
		{strict: "consent: {minimum: signed}"},
		{strict: "tests: {harness: [run.sh]}"},
		{strict: "privacy: {offline_lock: true}"},
		{loose: "gates: {tests: warn}"},
		{loose: "tests: {known_failing: [A]}"},
		{loose: "tests: {files: ['!tests/**']}"},
		{loose: "workflow: {mode: autonomous}"},
		{loose: "workflow: {small_change_lines: 51}"},
		{loose: "privacy: {allow_external_rag: true}"},
	}
	loosens := func(d Difference) bool { return d.Loosens }
	for _, test := range tests {
		strict := snapshotOf(t, test.strict)
		loose := snapshotOf(t, test.loose)
		if !slices.ContainsFunc(Drift(strict, loose), loosens) {
			t.Errorf("%q to %q does not loosen: %v", test.strict, test.loose, Diff(strict, loose))
		}
		if slices.ContainsFunc(Diff(loose, strict), loosens) {
			t.Errorf("%q to %q loosens: %v", test.loose, test.strict, Diff(loose, strict))
		}
	}
}

func TestSecretsInChecksAreStoredMaskedAndRunWhole(t *testing.T) {
	present := planning.Policy{Checks: map[string]planning.Check{"test": planning.NewCheck("test", "TOKEN=abcdef123 make")}}
	stored := NewSnapshot(present, nil)
	if stored.Checks["test"].Run != "TOKEN=[masked] make" || stored.With(present).Checks["test"].Run != "TOKEN=abcdef123 make" {
		t.Errorf("stored %v, run %v", stored.Checks, stored.With(present).Checks)
	}
}
