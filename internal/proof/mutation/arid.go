package mutation

import (
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

// Arid code is what nobody would write a test for: logging, time limits, metrics, capacities and assertions.
var (
	aridCall = text.Pattern(`^(?i:_?(s?log(ger|ging|rus)?|console|debug|warn(ings)?|tracing|metrics?|statsd|zap|klog|glog)|` +
		`(debug_)?assert\w*|e?println|dbg|info|trace|sleep|defer|make|with_capacity|reserve|grow)$|^_?log[A-Z_]`)
	aridName = text.Pattern(`(?i)timeout|deadline|delay|sleep|backoff|jitter|interval|(^|_)ttl|(milli|micro|nano)second|` +
		`^(buffering|buf(fer)?_?size|Second|Minute|Duration|verbose|TYPE_CHECKING|__name__|Lock|Unlock|RLock|RUnlock|Helper)$`)
	aridFunction = text.Pattern(`^(?i:_?(log|debug|trace|warn))([A-Z_f]|$)|^(main|__del__|__repr__|finalize)$`)
)

// aridTokens marks the statements that are left alone, and the conditions and loops that only lead to such a statement.
func aridTokens(file *source) []bool {
	arid := make([]bool, len(file.Tokens))
	mark := func(span syntax.Span) {
		for i := max(span.From, 0); i < span.To; i++ {
			arid[i] = true
		}
	}
	for i := range file.Tokens {
		word := file.Word(i)
		isUsed := file.Is(i+1, ".", "(", "!", "::") || word == "defer" || word == "assert"
		switch {
		case word == "" || arid[i]:
		case isUsed && aridCall().MatchString(word) && (!file.IsMember(i) || file.Is(i+1, ".")):
			mark(syntax.Span{From: file.LineAround(i).From, To: file.StatementAt(i).To})
		case aridName().MatchString(word), strings.EqualFold(word, "close") && !mendsLeak(file, i):
			mark(file.LineAround(i))
		}
	}
	for _, f := range file.Functions {
		if aridFunction().MatchString(f.Name) {
			mark(f.Body)
		}
	}
	for i := range file.Tokens {
		block := loopBody(file, i)
		if file.Is(i, "if", "elif") {
			block = blockOf(file, i)
		}
		if block.Length() > 0 && allArid(file, block, arid) {
			mark(syntax.Span{From: i, To: block.From})
		}
	}
	return arid
}

// mendsLeak reports whether the `close` at i is added for something that old code has opened. It is then the point of
// the change, where otherwise it is only tidying up.
func mendsLeak(file *source, i int) bool {
	function := file.Named(i)
	if function == nil || !file.IsMember(i) || file.Word(i-2) == "" || !file.IsNew(syntax.Span{From: i, To: i + 1}) {
		return false
	}
	firstUse := file.Find(syntax.Span{From: function.At, To: i}, file.Word(i-2))
	return firstUse >= 0 && !file.IsNew(syntax.Span{From: firstUse, To: firstUse + 1})
}

func blockOf(file *source, keyword int) syntax.Span {
	if file.Language == lexer.Python {
		return file.IndentedBlock(keyword)
	}
	return file.Inside(file.BraceAfter(keyword))
}

func allArid(file *source, block syntax.Span, arid []bool) bool {
	for i := block.From; i < block.To; i++ {
		if !arid[i] && !file.Is(i, ";") {
			return false
		}
	}
	return true
}
