package search

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/docs/prose"
)

// The words that any request might hold.
const (
	commonEnglishWords = `a about add after all also an and any are as at be because been before bug but by can change code
		do does error fail file fix for from get has have if in into is issue it its make must need never new no not now
		of on one only or our out over please problem run should so some test than that the their them then there these
		they this to too under up update use was we were will with work would wrong you your always`
	commonUnspacedWords = `修复 问题 错误 添加 增加 修改 一个 这个 我们 需要 必须 不要 可以 使用 进行 代码 测试 时候 没有
		文件 应该 如果 因为 所以 已经 之前 之后
		修正 問題 追加 変更 必要 場合 不具合 バグ エラー テスト コード ファイル`
	particles = "的了是在和をはがのにとで"
)

var (
	commonEnglishTerms = sync.OnceValue(func() []string { return terms(commonEnglishWords) })
	camelCaseJoint     = text.Pattern(`([a-z])([A-Z])`)
)

// Topic is the terms of a request that say what it is about.
type Topic map[string]bool

// TopicOf leaves out the words that any request might hold, single characters, and particles and Japanese endings.
func TopicOf(request string) Topic {
	// These go before the text is cut into pairs of characters, some of which would lie across them.
	for word := range strings.FieldsSeq(commonUnspacedWords) {
		request = strings.ReplaceAll(request, word, " ")
	}
	request += " " + camelCaseJoint().ReplaceAllString(request, "$1 $2")
	topic := Topic{}
	for _, term := range queryTerms(request) {
		if utf8.RuneCountInString(term) > 1 && !isGrammar(term) && !slices.Contains(commonEnglishTerms(), term) {
			topic[term] = true
		}
	}
	return topic
}

func isGrammar(term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	hasParticle := prose.Unspaced(first) && strings.ContainsAny(term, particles)
	onlyHiragana := !strings.ContainsFunc(term, func(r rune) bool { return !unicode.Is(unicode.Hiragana, r) })
	return hasParticle || onlyHiragana
}

// Touches reports whether a text has any of the topic's terms.
func (t Topic) Touches(s string) bool {
	return len(t) > 0 && slices.ContainsFunc(terms(s), func(term string) bool { return t[term] })
}

// CodeTerms cuts text into terms as the index does, and also splits names such as overLimit.
func CodeTerms(s string) []string { return terms(camelCaseJoint().ReplaceAllString(s, "$1 $2")) }
