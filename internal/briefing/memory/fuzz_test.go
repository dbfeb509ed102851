package memory

import "testing"

func FuzzEdit(f *testing.F) {
	f.Add("\uFEFF\n---\r\nkind: Lesson # mine\r\npaths: src\r\nsupersedes: [a]\r\n---\r\nText\r\n---\r\nMore")
	f.Add("---\n{kind: decision, created: 2026-01-01, Forgotten: no}\n--- \nText")
	f.Fuzz(func(t *testing.T, source string) {
		before, err := Parse("a.md", []byte(source))
		if err != nil {
			return
		}
		editor := Edit([]byte(source))
		editor.Set("forgotten", true)
		after, err := Parse("a.md", editor.Bytes())
		if err != nil {
			return // an edit that does not parse is never written
		}
		if after.Text != before.Text || after.Status != Forgotten {
			t.Errorf("it became %q", editor.Bytes())
		}
	})
}
