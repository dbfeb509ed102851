package search

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"

	"github.com/zl/zl/internal/docs/prose"
)

// terms cuts text into what is matched: the stems of words and, in scripts
// without spaces, each character and each pair of characters. That needs no
// dictionary, so names and jargon are found as well as common words.
func terms(s string) []string {
	runes := []rune(strings.ToLower(norm.NFKC.String(s)))
	inWord := func(i int) bool {
		r := runes[i]
		if r == ',' { // 30,000 is 30000
			return i > 0 && i+3 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1]) && unicode.IsDigit(runes[i+3])
		}
		return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !prose.Unspaced(r)
	}
	var all []string
	stemmer := snowballstem.NewEnv("")
	for i := 0; i < len(runes); i++ {
		switch start := i; {
		case prose.Unspaced(runes[i]):
			if !unicode.In(runes[i], unicode.Hiragana, unicode.Katakana) { // a lone kana is a sound, not a meaning
				all = append(all, string(runes[i]))
			}
			if i+1 < len(runes) && prose.Unspaced(runes[i+1]) {
				all = append(all, string(runes[i:i+2]))
			}
		case inWord(i):
			for i+1 < len(runes) && inWord(i+1) {
				i++
			}
			stemmer.SetCurrent(strings.ReplaceAll(string(runes[start:i+1]), ",", ""))
			english.Stem(stemmer)
			all = append(all, stemmer.Current())
		}
	}
	return all
}

// queryTerms drops the words that only make a sentence a question. They are rare
// in documents, so they would otherwise weigh the most.
func queryTerms(query string) []string {
	asked := strings.NewReplacer("为什么", " ", "什么", " ", "哪些", " ", "哪里", " ", "哪个", " ", "哪", " ", "多少", " ", "如何", " ", "怎么", " ", "谁", " ", "吗", " ",
		"ですか", " ", "ますか", " ", "でしょうか", " ", "何", " ", "なに", " ", "どこ", " ", "いつ", " ", "誰", " ", "どの", " ", "どんな", " ", "いくつ", " ", "いくら", " ").Replace(query)
	all := slices.DeleteFunc(terms(asked), func(term string) bool {
		return slices.Contains([]string{"what", "which", "who", "whom", "whose", "when", "where", "whi", "how", "do", "doe", "did"}, term)
	})
	if len(all) == 0 {
		all = terms(query)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
