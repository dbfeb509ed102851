package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzText(f *testing.F) {
	f.Add("# A\n\n* [x] **b** `c` <i>\r\n\x1b[31m| d |", "返金 b c")
	f.Add("\uFEFFa\xff", "")
	f.Fuzz(func(t *testing.T, a, b string) {
		if decoded := Decode([]byte(a)); !utf8.ValidString(decoded) {
			t.Errorf("%q is not UTF-8", decoded)
		}
		Essence(a)
		Quotes(a, b)
		Substantial(a, b)
		Compare(Decode([]byte(a)), Decode([]byte(b))).Unified()
		for _, line := range []string{Line(a), Markdown(a), Mermaid(a), Slug(a, 20)} {
			if strings.ContainsAny(line, "\n\r\x1b") {
				t.Errorf("%q is more than text in a line", line)
			}
		}
	})
}
