package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// inlineMarkup is the characters that format or quote, wherever they stand.
const inlineMarkup = "#*_`\\|\"'"

var lineMarkup = sync.OnceValue(func() *regexp.Regexp {
	const (
		// A rule, an underline, a table's border or a fence.
		wholeLine = "^[ \t]*[-=|:*_~`][-=|:*_~` \t]*$"
		// Quotation marks, list markers, tick boxes and fences.
		lineStart = `^[ \t]*(?:>[ \t]*|(?:[-+*]|\d+[.)])[ \t]+|\[[ xX]\][ \t]+|~~~+)+`
	)
	return regexp.MustCompile("(?m)" + wholeLine + "|" + lineStart)
})

// Essence reduces Markdown to what it says. Two texts that differ only in
// wrapping, list markers, emphasis, table padding or ticked boxes have the same essence.
func Essence(markdown string) string {
	bare := lineMarkup().ReplaceAllString(norm.NFC.String(markdown), "")
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(inlineMarkup, r) {
			return -1
		}
		return r
	}, bare)
}
