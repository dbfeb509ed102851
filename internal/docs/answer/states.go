package answer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/zl/zl/internal/text"
)

var (
	afternoonTime = pattern(`\b(1[3-9]|2[0-3]):\d\d`)
	yearFirstDate = pattern(`(\d{4})[-/.年]0?(\d\d?)[-/.月]0?(\d\d?)`)
)

// States reports whether a passage holds what is expected. A number must be
// there as a whole and may be written in any way: 30,000 is in 3万, and not in 130,000.
func States(passage, expected string) bool {
	values, words := numbers(expected)
	if len(missingValues(passage, values)) > 0 || contradictedDate(passage, expected) != "" {
		return false
	}
	if len(values) == 0 {
		// A short text would be found inside too many other words.
		asPartOfWord := len(expected) > 3 && strings.Contains(strings.ToLower(passage), strings.ToLower(expected))
		return asPartOfWord || text.Quotes(passage, expected)
	}
	if text.Slug(words, 1) == "" { // nothing but numbers is expected
		return true
	}
	_, passageWords := numbers(passage)
	return text.Quotes(passageWords, words)
}

// missingValues returns those of the values that a passage does not bear out.
func missingValues(passage string, values []string) []string {
	if len(values) == 0 {
		return nil
	}
	stated := statedValues(passage)
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(stated, value) })
}

// statedValues returns every value that a passage bears out. It reads more than numbers does, since a claim
// may put in digits what the passage spells out.
func statedValues(passage string) []string {
	values, rest := numbers(passage)
	for value, word := range strings.Fields("zero one two three four five six seven eight nine ten eleven twelve") {
		if text.Quotes(rest, word) {
			values = append(values, strconv.Itoa(value))
		}
	}
	for _, digit := range hanDigits + "两" {
		if strings.ContainsRune(rest, digit) {
			values = append(values, valueOf(string(digit)))
		}
	}
	for _, groups := range afternoonTime().FindAllStringSubmatch(passage, -1) {
		hour, _ := strconv.Atoi(groups[1]) // the pattern admits only digits
		values = append(values, strconv.Itoa(hour-12))
	}
	return values
}

// contradictedDate returns a date of the claim that is none of the passage's, if the passage has any.
func contradictedDate(passage, claim string) string {
	known := dates(passage)
	if len(known) == 0 {
		return ""
	}
	for _, date := range dates(claim) {
		if !slices.Contains(known, date) {
			return date
		}
	}
	return ""
}

// dates returns the dates that begin with the year, as YYYY-MM-DD.
func dates(s string) []string {
	var found []string
	for _, groups := range yearFirstDate().FindAllStringSubmatch(norm.NFKC.String(s), -1) {
		found = append(found, fmt.Sprintf("%s-%02s-%02s", groups[1], groups[2], groups[3]))
	}
	return found
}
