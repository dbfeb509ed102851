package links

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

// longestRange keeps a slip such as REQ-1-2024 from linking every requirement.
const longestRange = 100

const (
	rangeMark = `\s*(?:\.{2,3}|[~〜–—])\s*|-|\s+(?:-|to|through|thru)\s+|から|至|到`
	listMark  = `\s*[,/&+、・]\s*|,?\s+and\s+`
)

var (
	// firstOfList captures the feature, the letters and the number of an id.
	firstOfList = text.Pattern(`((?:[\w.-]+/)??)\b([A-Z][A-Z0-9]*-)(\d+)[a-z]?`)
	// nextInList captures a range's mark, the letters if they are repeated, the number and its suffix.
	nextInList = text.Pattern(`^(?:(` + rangeMark + `)|` + listMark + `)([A-Z][A-Z0-9]*-)?(\d+)([a-z]?)\b`)
	// countedThing matches what makes a bare number a count, as in "REQ-1, 3 retries".
	countedThing = text.Pattern(`^(?:\.\d|%| [a-z])`)
)

// expandLists writes each id of a list or range out, so that FR-001..003 reads "FR-001 FR-002 FR-003".
// isKnown keeps out the numbers that name no requirement.
func expandLists(line string, isKnown func(id string) bool) string {
	var expanded strings.Builder
	for {
		at := firstOfList().FindStringSubmatchIndex(line)
		if at == nil {
			return expanded.String() + line
		}
		l := list{feature: line[at[2]:at[3]], letters: line[at[4]:at[5]], last: line[at[6]:at[7]], isKnown: isKnown}
		expanded.WriteString(line[:at[1]])
		line = l.readOn(line[at[1]:], &expanded)
	}
}

// list is a run of ids that share their feature and letters.
type list struct {
	feature, letters string
	// last is the number that was read last, as it was written.
	last    string
	isKnown func(id string) bool
}

// readOn writes out the ids with which rest continues the list, and returns what follows them.
func (l *list) readOn(rest string, into *strings.Builder) string {
	for {
		groups := nextInList().FindStringSubmatch(rest)
		if groups == nil {
			return rest
		}
		isRange, letters, number, suffix := groups[1] != "", groups[2], groups[3], groups[4]
		after := rest[len(groups[0]):]
		isCount := letters == "" && strings.Contains(groups[0], " ") && countedThing().MatchString(after) && !strings.HasPrefix(after, " and ")
		end, _ := strconv.Atoi(number) // one that is too long to read names nothing
		last := l.id(end) + suffix
		if letters != "" && letters != l.letters || isCount || letters == "" && !l.isKnown(last) {
			return rest
		}
		if start, _ := strconv.Atoi(l.last); isRange && end-start <= longestRange {
			for n := start + 1; n < end; n++ {
				if l.isKnown(l.id(n)) {
					into.WriteString(" " + l.id(n))
				}
			}
		}
		into.WriteString(" " + last + " ")
		l.last = fmt.Sprintf("%0*d", len(l.last), end)
		rest = after
	}
}

// id pads a number as the list's first is padded.
func (l *list) id(number int) string {
	width := 0
	if strings.HasPrefix(l.last, "0") {
		width = len(l.last)
	}
	return fmt.Sprintf("%s%s%0*d", l.feature, l.letters, width, number)
}
