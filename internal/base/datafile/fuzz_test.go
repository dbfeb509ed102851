package datafile

import (
	"testing"

	"github.com/zl/zl/internal/base/fault"
)

func FuzzParse(f *testing.F) {
	f.Add("checks:\n  test: &t {run: 'go test', paths: [a, b]} # note\n  more:\n    <<: *t\n")
	f.Add("\uFEFF{\"privacy\": {\"offline_lock\": false},\r\n \"a\": [1, null]}")
	f.Add("---\nkind: lesson\n---\nText\n")
	f.Fuzz(func(t *testing.T, source string) {
		_, _, _ = FrontMatter("a.md", []byte(source)) // must not panic
		checkParseAndSet(t, "a.yml", []byte(source))
		checkParseAndSet(t, "a.json", []byte(source))
	})
}

func checkParseAndSet(t *testing.T, name string, data []byte) {
	t.Helper()
	if _, err := Parse(name, data); err != nil {
		if !fault.Is(err, "invalid_file") && !fault.Is(err, "limit") {
			t.Errorf("%s: an error without a place: %v", name, err)
		}
		return
	}
	keys := []string{"privacy", "offline_lock"}
	edited, err := Set(name, data, keys, true)
	if err != nil {
		return
	}
	if file, err := Parse(name, edited); err != nil || !file.Has(keys...) {
		t.Errorf("%s became %q: %v", name, edited, err)
	}
}
