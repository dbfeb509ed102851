package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/zl/zl/internal/text"

	"golang.org/x/text/unicode/norm"
)

// typesetHyphen matches what word processors and input methods put between an id's letters and its number.
var typesetHyphen = text.Pattern(`([A-Z])[‐‑‒–—−ー](\d)`)

// Plain writes full-width letters and digits, and an id's hyphen, as ASCII. It keeps every line break.
func Plain(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	return typesetHyphen().ReplaceAllString(norm.NFKC.String(s), "$1-$2")
}
