package trace

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/zl/zl/internal/text"
)

const (
	figure = `\d+(?:,\d{3,})*(?:\.\d+)?`
	digits = "〇一二三四五六七八九"
)

// An id such as QA-042 is matched first, so that its digits are not taken for a number.
var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[A-Z]{2,}-\d+|(?:` + figure + ` ?[十百千万萬億亿]+)+(?:` + figure + `)?|[〇零一二三四五六七八九两十百千万萬億亿]*[十百千万萬億亿][零一二三四五六七八九两十百千万萬億亿]*|` +
		figure + `(?:[kK]\b| (?:thousand|million|billion)\b)?`)
})

// numbers returns the values in a text, however they are written, and the text without them.
func numbers(s string) (values []string, rest string) {
	rest = numberPattern().ReplaceAllStringFunc(norm.NFKC.String(s), func(written string) string {
		// A unit with no digit is more likely part of a word, as in 十分 or 千葉.
		if written[0] >= 'A' && written[0] <= 'Z' || !strings.ContainsAny(written, "0123456789两"+digits) && len([]rune(written)) < 2 || written == "万一" {
			return written
		}
		values = append(values, value(written))
		return " "
	})
	return values, rest
}

// stated returns every value that a passage bears out. It reads more than numbers does, since a claim
// may put in digits what the passage spells out.
func stated(passage string) []string {
	values, rest := numbers(passage)
	for i, word := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve") {
		if text.Quotes(rest, word) {
			values = append(values, strconv.Itoa(i))
		}
	}
	for _, digit := range digits + "两" {
		if strings.ContainsRune(rest, digit) {
			values = append(values, value(string(digit)))
		}
	}
	for _, afternoon := range regexp.MustCompile(`\b(1[3-9]|2[0-3]):\d\d`).FindAllStringSubmatch(passage, -1) {
		hour, _ := strconv.Atoi(afternoon[1])
		values = append(values, strconv.Itoa(hour-12))
	}
	return values
}

// otherDate returns a date of the claim that is none of the passage's, if the passage has any that begin with the year.
func otherDate(passage, claim string) string {
	dates := func(s string) (all []string) {
		for _, d := range regexp.MustCompile(`(\d{4})[-/.年]0?(\d\d?)[-/.月]0?(\d\d?)`).FindAllStringSubmatch(norm.NFKC.String(s), -1) {
			all = append(all, fmt.Sprintf("%s-%02s-%02s", d[1], d[2], d[3]))
		}
		return all
	}
	known := dates(passage)
	for _, date := range dates(claim) {
		if len(known) > 0 && !slices.Contains(known, date) {
			return date
		}
	}
	return ""
}

func value(written string) string {
	written = strings.NewReplacer(",", "", " thousand", "千", " million", "百万", " billion", "十億", "k", "千", "K", "千", " ", "", "萬", "万", "亿", "億", "两", "二", "零", "〇").Replace(written)
	total, section, current := new(big.Rat), new(big.Rat), new(big.Rat)
	for _, token := range regexp.MustCompile(`[\d.]+|.`).FindAllString(written, -1) {
		unit := map[string]int64{"十": 10, "百": 100, "千": 1000, "万": 1e4, "億": 1e8}[token]
		switch {
		case strings.Contains(digits, token):
			current.SetInt64(int64(strings.Index(digits, token) / len("一")))
		case unit == 0:
			current.SetString(token)
		case unit < 1e4:
			if current.Sign() == 0 {
				current.SetInt64(1)
			}
			section.Add(section, current.Mul(current, big.NewRat(unit, 1)))
			current.SetInt64(0)
		default:
			total.Add(total, section.Mul(section.Add(section, current), big.NewRat(unit, 1)))
			section.SetInt64(0)
			current.SetInt64(0)
		}
	}
	return strings.TrimSuffix(strings.TrimRight(total.Add(total, section.Add(section, current)).FloatString(9), "0"), ".")
}

// States reports whether a passage holds what is expected. A number must be
// there as a whole and may be written in any way: 30,000 is in 3万, and not in 130,000.
func States(passage, expected string) bool {
	have := stated(passage)
	wanted, words := numbers(expected)
	if slices.ContainsFunc(wanted, func(value string) bool { return !slices.Contains(have, value) }) || otherDate(passage, expected) != "" {
		return false
	}
	if len(wanted) == 0 {
		return text.Quotes(passage, expected) || len(expected) > 3 && strings.Contains(strings.ToLower(passage), strings.ToLower(expected))
	}
	_, passageWords := numbers(passage)
	return text.Slug(words, 1) == "" || text.Quotes(passageWords, words)
}
