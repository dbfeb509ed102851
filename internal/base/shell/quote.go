package shell

import (
	"strings"
	"unicode"
)

// Quote makes s one word of a command.
func Quote(s string) string {
	if s != "" && !strings.ContainsFunc(s, needsQuotes) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@%+,", r)
}

// Join makes a command of its words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Fill replaces a placeholder with words, as data, whether the template leaves
// it bare or puts it in quotes of either kind.
func Fill(template, placeholder string, words []string) string {
	var b strings.Builder
	openQuote := ""
	for rest := template; rest != ""; {
		if after, found := strings.CutPrefix(rest, placeholder); found {
			// The template's quotes are closed before the words, and opened again after them.
			b.WriteString(openQuote + Join(words) + openQuote)
			rest = after
			continue
		}
		next := rest[:1]
		switch {
		case next == `\` && openQuote != "'" && len(rest) > 1:
			next = rest[:2]
		case openQuote == "" && (next == "'" || next == `"`):
			openQuote = next
		case next == openQuote:
			openQuote = ""
		}
		b.WriteString(next)
		rest = rest[len(next):]
	}
	return b.String()
}
