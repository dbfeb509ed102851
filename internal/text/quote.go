package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// commonWords are long enough to be keywords, but say nothing about a subject.
var commonWords = []string{"this", "that", "with", "from", "what", "does", "have", "please", "only"}

var clauseEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[,.;:!?]+\s|[\n，。；：！？、]`) })

// Quotes reports whether message holds the words of quotation, in order and whole.
func Quotes(message, quotation string) bool {
	padded := func(words []string) string { return " " + strings.Join(words, " ") + " " }
	wanted := words(quotation)
	return len(wanted) > 0 && strings.Contains(padded(words(message)), padded(wanted))
}

// Substantial reports whether a quotation from message can say something by
// itself: it has three words or more, or is a whole clause.
func Substantial(message, quotation string) bool {
	wanted := words(quotation)
	if len(wanted) >= 3 {
		return true
	}
	clauses := append(clauseEnd().Split(message, -1), message)
	return slices.ContainsFunc(clauses, func(clause string) bool { return slices.Equal(words(clause), wanted) })
}

// Overlaps reports whether two texts share a word that says something: one of
// four letters or more, or two characters in a row of a script without spaces.
func Overlaps(a, b string) bool {
	inA := keywords(a)
	return slices.ContainsFunc(keywords(b), func(keyword string) bool { return slices.Contains(inA, keyword) })
}

func keywords(s string) []string {
	all := words(s)
	var found []string
	for i, word := range all {
		runes := []rune(word)
		endsPair := i > 0 && inUnspacedScript(runes[0]) && !unicode.Is(unicode.Hiragana, runes[0])
		switch {
		case endsPair:
			found = append(found, all[i-1]+word)
		case len(runes) >= 4 && !slices.Contains(commonWords, word):
			found = append(found, word)
		}
	}
	return found
}

// Likeness is the share of words that two texts have in common, from 0 to 1.
func Likeness(a, b string) float64 {
	inA := words(a)
	inB := words(b)
	unmatched := map[string]int{}
	for _, word := range inA {
		unmatched[word]++
	}
	shared := 0
	for _, word := range inB {
		if unmatched[word] > 0 {
			unmatched[word]--
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(inA)+len(inB), 1))
}

// words splits text into lower-case words. In scripts without spaces, each character is one.
func words(s string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(s)) {
		if inUnspacedScript(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.FieldsFunc(spaced.String(), separatesWords)
}

func separatesWords(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsPunct(r) || r == '$' || r == '`'
}

func inUnspacedScript(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
