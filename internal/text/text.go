// Package text turns saved files into text, and users' text into something
// that is safe to put on one line of output.
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Decoder reads UTF-8, or UTF-16 with a byte order mark.
func Decoder() transform.Transformer {
	// BOMOverride alone would pass on invalid bytes after a UTF-8 mark.
	return transform.Chain(xunicode.BOMOverride(transform.Nop), xunicode.UTF8.NewDecoder())
}

// Decode reads data with Decoder, and ends lines with LF.
func Decode(data []byte) string {
	// The decoder substitutes U+FFFD for what it cannot read; it does not fail.
	decoded, _, _ := transform.Bytes(Decoder(), data)
	return strings.ReplaceAll(string(decoded), "\r\n", "\n")
}

// Line puts s on one line without control characters, so that it can neither
// pose as another line of output nor drive the terminal.
func Line(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsControl(r) || r == ' ' || r == '\u2028' || r == '\u2029'
	}), " ")
}

// Clip shortens s to at most limit characters.
func Clip(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}

// Markdown returns s as one line of Markdown that renders as the text itself.
func Markdown(s string) string {
	var b strings.Builder
	for _, r := range Line(s) {
		if strings.ContainsRune("\\`*[]<>|&$~", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Mermaid returns s as a quoted label of a Mermaid diagram that renders as the text itself.
func Mermaid(s string) string {
	var b strings.Builder
	for _, r := range Line(s) {
		if strings.ContainsRune("\"#&<>`*\\%$", r) {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// Slug keeps the letters and digits of s, in any script, joined by hyphens and
// cut to limit characters.
func Slug(s string, limit int) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(s)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	runes := []rune(strings.Join(words, "-"))
	return strings.TrimRight(string(runes[:min(len(runes), limit)]), "-")
}

// Nearest returns the candidate that word is most likely a slip for, or "".
func Nearest(word string, candidates []string) string {
	best, bestScore := "", 0.5
	for _, candidate := range candidates {
		score := levenshtein.Match(strings.ToLower(word), strings.ToLower(candidate), nil)
		if len(word) > 2 && strings.HasPrefix(candidate, word) {
			score = max(score, 0.75)
		}
		if score > bestScore || score == bestScore && best == "" {
			best, bestScore = candidate, score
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

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few items and counts the rest.
func Some(items []string) string {
	const shown = 3
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// Digest is the SHA-256, in hex, of the parts joined by NUL.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}
