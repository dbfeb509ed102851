package glob

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Shared returns the first of these patterns that could cover a file that one of those covers too, or "". Exclusions are passed over.
func Shared(these, those []string) string {
	for _, a := range these {
		for _, b := range those {
			if !strings.HasPrefix(a, "!") && !strings.HasPrefix(b, "!") && overlap(Clean(a), Clean(b)) {
				return a
			}
		}
	}
	return ""
}

func overlap(a, b string) bool {
	const special = "*?[{"
	switch {
	case !strings.ContainsAny(a+b, special):
		return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
	case covers(a, b) || covers(b, a):
		return true
	}
	parts := func(pattern string) []string {
		all := strings.Split(pattern, "/")
		if !strings.ContainsAny(all[len(all)-1], "*.") { // a folder
			return append(all, "**")
		}
		return all
	}
	these, those := parts(a), parts(b)
	// meets[i][j] says whether the rests of the two patterns, from those parts on, can match one path.
	meets := make([][]bool, len(these)+2)
	for i := len(meets) - 1; i >= 0; i-- {
		meets[i] = make([]bool, len(those)+2)
		for j := len(those); j >= 0 && i <= len(these); j-- {
			switch thisEnds, thatEnds := i == len(these), j == len(those); {
			case !thisEnds && these[i] == "**", !thatEnds && those[j] == "**":
				meets[i][j] = meets[i+1][j] || meets[i][j+1]
			case thisEnds || thatEnds:
				meets[i][j] = thisEnds && thatEnds
			default:
				meets[i][j] = meets[i+1][j+1] && namesMeet(these[i], those[j])
			}
		}
	}
	return meets[0][0]
}

// namesMeet compares two names that both have a star by what stands before and after their stars.
func namesMeet(a, b string) bool {
	if !strings.Contains(a, "*") || !strings.Contains(b, "*") {
		return a == b || doublestar.MatchUnvalidated(a, b) || doublestar.MatchUnvalidated(b, a)
	}
	startA, endA := a[:strings.Index(a, "*")], a[strings.LastIndex(a, "*")+1:]
	startB, endB := b[:strings.Index(b, "*")], b[strings.LastIndex(b, "*")+1:]
	startsMeet := strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)
	endsMeet := strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA)
	return startsMeet && endsMeet
}
