package search

import (
	"slices"
	"strings"
	"sync"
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
	stemmer := snowballstem.NewEnv("")
	var all []string
	for i := 0; i < len(runes); i++ {
		switch {
		case prose.Unspaced(runes[i]):
			if !unicode.In(runes[i], unicode.Hiragana, unicode.Katakana) { // a lone kana is a sound, not a meaning
				all = append(all, string(runes[i]))
			}
			if i+1 < len(runes) && prose.Unspaced(runes[i+1]) {
				all = append(all, string(runes[i:i+2]))
			}
		case inWord(runes, i):
			start := i
			for i+1 < len(runes) && inWord(runes, i+1) {
				i++
			}
			stemmer.SetCurrent(strings.ReplaceAll(string(runes[start:i+1]), ",", ""))
			english.Stem(stemmer)
			all = append(all, stemmer.Current())
		}
	}
	return all
}

// inWord reports whether the character at i is part of a word that spaces set apart.
func inWord(runes []rune, i int) bool {
	r := runes[i]
	if r == ',' {
		return separatesThousands(runes, i)
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !prose.Unspaced(r)
}

// separatesThousands tells the comma of 30,000, which is matched as 30000.
func separatesThousands(runes []rune, comma int) bool {
	if comma == 0 || comma+3 >= len(runes) {
		return false
	}
	return unicode.IsDigit(runes[comma-1]) && unicode.IsDigit(runes[comma+1]) && unicode.IsDigit(runes[comma+3])
}

// The words that only make a sentence a question. Where one begins with another, the longer comes first.
const (
	chineseQuestionWords  = "为什么 什么 哪些 哪里 哪个 哪 多少 如何 怎么 谁 吗"
	japaneseQuestionWords = "ですか ますか でしょうか 何 なに どこ いつ 誰 どの どんな いくつ いくら"
	englishQuestionWords  = "what which who whom whose when where why how do does did"
)

var unspacedQuestionWords = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq(chineseQuestionWords + " " + japaneseQuestionWords) {
		pairs = append(pairs, word, " ")
	}
	return strings.NewReplacer(pairs...)
})

var englishQuestionTerms = sync.OnceValue(func() []string { return terms(englishQuestionWords) })

// queryTerms returns a query's distinct terms without its question words, unless it has no others.
// They are rare in documents, so they would otherwise weigh the most.
func queryTerms(query string) []string {
	asked := terms(unspacedQuestionWords().Replace(query))
	asked = slices.DeleteFunc(asked, func(term string) bool { return slices.Contains(englishQuestionTerms(), term) })
	if len(asked) == 0 {
		asked = terms(query)
	}
	slices.Sort(asked)
	return slices.Compact(asked)
}
