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
	"tests: {known_failing: [A, B], files: ['e2e/**']}\n", "gates: {regression: block, docs: off}\n", "consent: {minimum: quoted}\n",
	"workflow: {mode: autonomous, auto_advance: true, small_change_lines: 10}\n", "document_policy: strict\n", "privacy: {allowed_hosts: [a, b]}\n",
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
	for _, pair := range [][2]string{
		{"checks: {a: {run: x}}", ""}, {"checks: {a: {run: x}}", "checks: {a: {run: x, paths: [src]}}"}, {"checks: {a: {run: x}}", "checks: {a: {run: x, tests: false}}"},
		{"", "gates: {tests: warn}"}, {"gates: {regression: block}", ""}, {"document_policy: strict", ""}, {"consent: {minimum: signed}", ""},
		{"", "tests: {known_failing: [A]}"}, {"", "tests: {files: ['!tests/**']}"}, {"tests: {harness: [run.sh]}", ""},
		{"", "workflow: {mode: autonomous}"}, {"", "workflow: {small_change_lines: 51}"}, {"", "privacy: {allow_external_rag: true}"}, {"privacy: {offline_lock: true}", ""},
	} {
		strict, loose := snapshotOf(t, pair[0]), snapshotOf(t, pair[1])
		loosens := func(d Difference) bool { return d.Loosens }
		if !slices.ContainsFunc(Drift(strict, loose), loosens) || slices.ContainsFunc(Diff(loose, strict), loosens) {
			t.Errorf("%q to %q: %v, and back: %v", pair[0], pair[1], Diff(strict, loose), Diff(loose, strict))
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
