package text

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the candidate that word is most likely a slip for, or "".
func Nearest(word string, candidates []string) string {
	const (
		leastScore  = 0.5
		prefixScore = 0.75
	)
	best := ""
	bestScore := 0.0
	for _, candidate := range candidates {
		score := levenshtein.Match(strings.ToLower(word), strings.ToLower(candidate), nil)
		if len(word) > 2 && strings.HasPrefix(candidate, word) {
			score = max(score, prefixScore)
		}
		if score >= leastScore && score > bestScore {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// Choices is the hint that follows a word that is not among the valid ones.
func Choices(word string, valid []string) string {
	if nearest := Nearest(word, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of: " + strings.Join(valid, ", ")
}
