package answer

import (
	"math/big"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	figure    = `\d+(?:,\d{3,})*(?:\.\d+)?`
	hanDigits = "〇一二三四五六七八九"
	hanUnits  = "十百千万萬億亿"
	// hanNumerals is every character that may follow a unit.
	hanNumerals = "零一二三四五六七八九两" + hanUnits
)

var numberCandidate = pattern(
	`[A-Z]{2,}-\d+`, // an id such as QA-042 comes first, so that its digits are not taken for a number
	`(?:`+figure+` ?[`+hanUnits+`]+)+(?:`+figure+`)?`,
	`[〇`+hanNumerals+`]*[`+hanUnits+`][`+hanNumerals+`]*`,
	figure+`(?:[kK]\b| (?:thousand|million|billion)\b)?`,
)

var figureOrCharacter = pattern(`[\d.]+`, `.`)

// oneSpelling leaves a number with figures, hanDigits and one character for each unit.
var oneSpelling = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		",", "",
		" thousand", "千",
		" million", "百万",
		" billion", "十億",
		"k", "千",
		"K", "千",
		" ", "",
		"萬", "万",
		"亿", "億",
		"两", "二",
		"零", "〇",
	)
})

// numbers returns the values in a text, however they are written, and the text without them.
func numbers(s string) (values []string, rest string) {
	rest = numberCandidate().ReplaceAllStringFunc(norm.NFKC.String(s), func(written string) string {
		if !isNumber(written) {
			return written
		}
		values = append(values, valueOf(written))
		return " "
	})
	return values, rest
}

func isNumber(candidate string) bool {
	isID := candidate[0] >= 'A' && candidate[0] <= 'Z'
	// A unit with no digit is more likely part of a word, as in 十分 or 千葉.
	isLoneUnit := utf8.RuneCountInString(candidate) == 1 && strings.Contains(hanUnits, candidate)
	isIdiom := candidate == "万一" // "just in case"
	return !isID && !isLoneUnit && !isIdiom
}

// valueOf writes a number in plain decimals.
func valueOf(written string) string {
	total := new(big.Rat)   // what 万 and 億 have multiplied
	section := new(big.Rat) // what the smaller units have multiplied since
	pending := new(big.Rat) // the figure that waits for its unit
	for _, token := range figureOrCharacter().FindAllString(oneSpelling().Replace(written), -1) {
		unit := unitValue(token)
		switch {
		case strings.Contains(hanDigits, token):
			pending.SetInt64(int64(strings.Index(hanDigits, token) / len("一")))
		case unit == 0:
			pending.SetString(token)
		case unit < 10_000:
			if pending.Sign() == 0 {
				pending.SetInt64(1)
			}
			pending.Mul(pending, big.NewRat(unit, 1))
			section.Add(section, pending)
			pending.SetInt64(0)
		default:
			section.Add(section, pending)
			section.Mul(section, big.NewRat(unit, 1))
			total.Add(total, section)
			section.SetInt64(0)
			pending.SetInt64(0)
		}
	}
	total.Add(total, section)
	total.Add(total, pending)
	return strings.TrimSuffix(strings.TrimRight(total.FloatString(9), "0"), ".")
}

// unitValue returns what a unit multiplies by, or 0 for any other token.
func unitValue(token string) int64 {
	switch token {
	case "十":
		return 10
	case "百":
		return 100
	case "千":
		return 1_000
	case "万":
		return 10_000
	case "億":
		return 100_000_000
	}
	return 0
}
