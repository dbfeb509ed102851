package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/docs/prose"
)

// Topic is the terms of a request that say what it is about.
type Topic map[string]bool

// TopicOf leaves out the words that any request might hold, single characters, and Japanese endings and particles.
func TopicOf(request string) Topic {
	common := terms(`a about add after all also an and any are as at be because been before bug but by can change code do does error fail file fix for from get
		has have if in into is issue it its make must need never new no not now of on one only or our out over please problem run should so some
		test than that the their them then there these they this to too under up update use was we were will with work would wrong you your always`)
	// These go before the text is cut into pairs of characters, some of which would lie across them.
	for word := range strings.FieldsSeq(`修复 问题 错误 添加 增加 修改 一个 这个 我们 需要 必须 不要 可以 使用 进行 代码 测试 时候 没有 文件 应该 如果 因为 所以 已经 之前 之后
		修正 問題 追加 変更 必要 場合 不具合 バグ エラー テスト コード ファイル`) {
		request = strings.ReplaceAll(request, word, " ")
	}
	request += " " + regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(request, "$1 $2")
	topic := Topic{}
	for _, term := range queryTerms(request) {
		letters := []rune(term)
		grammar := prose.Unspaced(letters[0]) && slices.ContainsFunc(letters, func(r rune) bool { return strings.ContainsRune("的了是在和をはがのにとで", r) }) ||
			!slices.ContainsFunc(letters, func(r rune) bool { return !unicode.Is(unicode.Hiragana, r) })
		if len(letters) > 1 && !grammar && !slices.Contains(common, term) {
			topic[term] = true
		}
	}
	return topic
}

// Touches reports whether a text has any of the topic's terms.
func (t Topic) Touches(s string) bool {
	return len(t) > 0 && slices.ContainsFunc(terms(s), func(term string) bool { return t[term] })
}
