package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*[-=|:*_~` + "`" + `][-=|:*_~` + "`" + ` \t]*$|` + // rules, underlines, table borders, fences
		`^[ \t]*(?:>[ \t]*|(?:[-+*]|\d+[.)])[ \t]+|\[[ xX]\][ \t]+|~~~+)+`) // quotes, list markers, tick boxes
})

// Essence reduces Markdown to what it says. Two texts that differ only in
// wrapping, list markers, emphasis, table padding or ticked boxes have the same essence.
func Essence(markdown string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("#*_`\\|\"'", r) {
			return -1
		}
		return r
	}, markup().ReplaceAllString(norm.NFC.String(markdown), ""))
}
