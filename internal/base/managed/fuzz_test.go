package managed

import "testing"

func FuzzBlock(f *testing.F) {
	f.Add("# Mine\r\n")
	f.Add("a\n" + Markdown.Begin + "\nold\n" + Markdown.End + "\nb")
	f.Add(Markdown.End + "\n" + Markdown.Begin)
	f.Fuzz(func(t *testing.T, file string) {
		once := Markdown.Put([]byte(file), "body\n")
		if twice := Markdown.Put(once, "body\n"); !Markdown.In(once) || string(twice) != string(once) {
			t.Errorf("%q, then %q", once, twice)
		}
		Markdown.Outside(Markdown.Remove(once))
	})
}
