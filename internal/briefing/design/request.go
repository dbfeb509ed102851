package design

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/zl/zl/internal/text"

	"golang.org/x/text/unicode/norm"
)

// requestSigns holds, for each thing that a request can say about design, the phrase that says it, or "".
type requestSigns struct {
	keepDesign    string
	newDesign     string
	redesign      string
	workingScreen string
	inconsistency string
	publicPage    string
	// pageKind is the kind of the public page.
	pageKind string
}

func (s requestSigns) strongest() string {
	return cmp.Or(s.keepDesign, s.newDesign, s.redesign, s.workingScreen, s.inconsistency, s.publicPage)
}

var (
	keepDesignPhrases = newPhrases(
		`(?:keep|preserve|match|follow) (?:the |our )?(?:existing|current|approved) (?:\w+ )?(?:design|look|style)`+
			`|(?:don't|do not|never) (?:change|touch) (?:the |our )?(?:\w+ )?(?:design|look|style)`,
		`(?:保持|沿用|保留)(?:现有|原有)的?(?:设计|风格)|既存の?デザインを(?:維持|踏襲)`,
	)
	newDesignPhrases = newPhrases(
		`(?:redesign (?:\w+ ){0,4}|start )from scratch|brand[- ]new (?:design|look)`,
		`全新的?(?:设计|风格)|デザインを一新`,
	)
	workingScreenPhrases = newPhrases(
		`dashboard|admin|back[- ]?office|data[- ]dense|table[- ]heavy|multi[- ]step`,
		`仪表盘|管理后台|后台界面|数据密集|表格密集|多步骤|工作流界面|管理画面|ダッシュボード`,
	)
	redesignPhrases      = newPhrases(`redesign|restyle`, `重新设计|改版|リデザイン|リニューアル`)
	inconsistencyPhrases = newPhrases(`inconsistent design|style drift`, `设计不统一|风格不统一|デザインが不統一`)
	landingPagePhrases   = newPhrases(`landing|marketing`, `落地页|营销页|ランディング`)
	portfolioPhrases     = newPhrases(`portfolio`, `作品集|ポートフォリオ`)
	publicWebsitePhrases = newPhrases(`(?:public|corporate) website`, `官网|公式サイト|コーポレートサイト`)
)

func readRequest(request string) requestSigns {
	request = strings.ToLower(norm.NFKC.String(request))
	signs := requestSigns{
		keepDesign:    keepDesignPhrases.findIn(request),
		newDesign:     newDesignPhrases.findIn(request),
		redesign:      redesignPhrases.findIn(request),
		workingScreen: workingScreenPhrases.findIn(request),
		inconsistency: inconsistencyPhrases.findIn(request),
	}
	signs.publicPage, signs.pageKind = findPublicPage(request)
	return signs
}

func findPublicPage(request string) (phrase, kind string) {
	if phrase := landingPagePhrases.findIn(request); phrase != "" {
		return phrase, "landing page"
	}
	if phrase := portfolioPhrases.findIn(request); phrase != "" {
		return phrase, "portfolio"
	}
	if phrase := publicWebsitePhrases.findIn(request); phrase != "" {
		return phrase, "public website"
	}
	return "", ""
}

// phrases is a pattern whose first group is a negation, if there is one, and whose second is the phrase.
type phrases func() *regexp.Regexp

// newPhrases takes English phrases, which count only as whole words, and Chinese and Japanese ones, which count anywhere.
func newPhrases(english, unspaced string) phrases {
	const negation = `\b(?:not|no|never|don't|without)(?: an?| the)? |不要|不是|别|不`
	return text.Pattern(`(` + negation + `)?(\b(?:` + english + `)s?\b|` + unspaced + `)`)
}

// findIn returns the first of the phrases that a request holds and does not negate, or "".
func (p phrases) findIn(request string) string {
	for _, match := range p().FindAllStringSubmatch(request, -1) {
		if match[1] == "" {
			return match[2]
		}
	}
	return ""
}
