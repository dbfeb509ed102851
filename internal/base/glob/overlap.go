package glob

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Shared returns the first of these patterns that could cover a file that one of those covers too, or "".
// Exclusions are passed over.
func Shared(these, those []string) string {
	for _, a := range these {
		for _, b := range those {
			excludes := strings.HasPrefix(a, "!") || strings.HasPrefix(b, "!")
			if !excludes && overlap(Clean(a), Clean(b)) {
				return a
			}
		}
	}
	return ""
}

func overlap(a, b string) bool {
	if !strings.ContainsAny(a+b, "*?[{") {
		return isWithin(a, b) || isWithin(b, a)
	}
	return covers(a, b) || covers(b, a) || segmentsOverlap(segments(a), segments(b))
}

// segments splits a pattern at its slashes. One that seems to name a folder is extended to what lies below it.
func segments(pattern string) []string {
	all := strings.Split(pattern, "/")
	if !strings.ContainsAny(all[len(all)-1], "*.") {
		return append(all, "**")
	}
	return all
}

// segmentsOverlap reports whether one path could match both patterns.
func segmentsOverlap(a, b []string) bool {
	// overlaps[i][j] is the answer for a[i:] and b[j:]. The extra row and column lie past the ends, and stay false.
	overlaps := make([][]bool, len(a)+2)
	for i := range overlaps {
		overlaps[i] = make([]bool, len(b)+2)
	}
	for i := len(a); i >= 0; i-- {
		for j := len(b); j >= 0; j-- {
			aEnded := i == len(a)
			bEnded := j == len(b)
			switch {
			case !aEnded && a[i] == "**", !bEnded && b[j] == "**":
				overlaps[i][j] = overlaps[i+1][j] || overlaps[i][j+1]
			case aEnded || bEnded:
				overlaps[i][j] = aEnded && bEnded
			default:
				overlaps[i][j] = overlaps[i+1][j+1] && namesOverlap(a[i], b[j])
			}
		}
	}
	return overlaps[0][0]
}

// namesOverlap compares two names that both have a star by what stands before and after their stars.
func namesOverlap(a, b string) bool {
	if !strings.Contains(a, "*") || !strings.Contains(b, "*") {
		return a == b || doublestar.MatchUnvalidated(a, b) || doublestar.MatchUnvalidated(b, a)
	}
	startA, endA := aroundStars(a)
	startB, endB := aroundStars(b)
	startsAgree := strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)
	endsAgree := strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA)
	return startsAgree && endsAgree
}

func aroundStars(name string) (start, end string) {
	start, _, _ = strings.Cut(name, "*")
	return start, name[strings.LastIndex(name, "*")+1:]
}
