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
		_, _, _ = FrontMatter("a.md", []byte(source))
		for _, name := range []string{"a.yml", "a.json"} {
			if _, err := Parse(name, []byte(source)); err != nil {
				if !fault.Is(err, "invalid_file") && !fault.Is(err, "limit") {
					t.Errorf("%s: an error without a place: %v", name, err)
				}
				continue
			}
			if edited, err := Set(name, []byte(source), []string{"privacy", "offline_lock"}, true); err == nil {
				if file, err := Parse(name, edited); err != nil || !file.Has("privacy", "offline_lock") {
					t.Errorf("%s became %q: %v", name, edited, err)
				}
			}
		}
	})
}
