package text

import (
	"strings"
	"testing"
)

func FuzzText(f *testing.F) {
	f.Add("# A\n\n* [x] **b** `c` <i>\r\n\x1b[31m| d |", "返金 b c")
	f.Fuzz(func(t *testing.T, a, b string) {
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
