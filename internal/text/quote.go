package text

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func unspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// words splits text into lower-case words. In scripts without spaces, each character is one.
func words(s string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(s)) {
		if unspaced(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) || r == '$' || r == '`' })
}

// Quotes reports whether message holds the words of quotation, in order and whole.
func Quotes(message, quotation string) bool {
	wanted := words(quotation)
	return len(wanted) > 0 && strings.Contains(" "+strings.Join(words(message), " ")+" ", " "+strings.Join(wanted, " ")+" ")
}

// Overlaps reports whether two texts share a word that says something: one of
// four letters or more, or two characters in a row of a script without spaces.
func Overlaps(a, b string) bool {
	terms := func(s string) []string {
		all := words(s)
		var telling []string
		for i, word := range all {
			switch runes := []rune(word); {
			case unspaced(runes[0]) && i > 0 && !unicode.Is(unicode.Hiragana, runes[0]):
				telling = append(telling, all[i-1]+word)
			case len(runes) >= 4 && !slices.Contains([]string{"this", "that", "with", "from", "what", "does", "have", "please", "only"}, word):
				telling = append(telling, word)
			}
		}
		return telling
	}
	inA := terms(a)
	return slices.ContainsFunc(terms(b), func(term string) bool { return slices.Contains(inA, term) })
}

// Likeness is the share of words that two texts have in common, from 0 to 1.
func Likeness(a, b string) float64 {
	inA, inB, left := words(a), words(b), map[string]int{}
	for _, word := range inA {
		left[word]++
	}
	shared := 0
	for _, word := range inB {
		if left[word]--; left[word] >= 0 {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(inA)+len(inB), 1))
}

// Substantial reports whether a quotation from message can say something by
// itself: it has three words or more, or is a whole clause.
func Substantial(message, quotation string) bool {
	wanted := words(quotation)
	clauses := regexp.MustCompile(`[,.;:!?]+\s|[\n，。；：！？、]`).Split(message, -1)
	isQuoted := func(clause string) bool { return slices.Equal(words(clause), wanted) }
	return len(wanted) >= 3 || slices.ContainsFunc(append(clauses, message), isQuoted)
}

// SentenceAround returns the fewest whole sentences of a message that hold a quotation.
// It is empty if the message does not hold it, or if the quotation is all of them.
func SentenceAround(message, quotation string) string {
	if !Quotes(message, quotation) {
		return ""
	}
	starts := []int{0}
	for _, end := range regexp.MustCompile(`[.!?]+\s+|[\n。！？]+`).FindAllStringIndex(message, -1) {
		starts = append(starts, end[1])
	}
	starts = append(starts, len(message))
	last := sort.Search(len(starts), func(i int) bool { return Quotes(message[:starts[i]], quotation) })
	first := sort.Search(last, func(i int) bool { return !Quotes(message[starts[i+1]:starts[last]], quotation) })
	sentences := strings.TrimSpace(message[starts[first]:starts[last]])
	if slices.Equal(words(sentences), words(quotation)) {
		return ""
	}
	return sentences
}
