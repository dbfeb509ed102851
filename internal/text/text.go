// Package text turns saved files into text, compares texts, and makes users' text
// safe to put on one line of output.
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoder reads UTF-8, or UTF-16 with a byte order mark.
func Decoder() transform.Transformer {
	// BOMOverride alone would pass on invalid bytes after a UTF-8 mark.
	return transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder())
}

// Decode reads data with Decoder, and ends lines with LF.
func Decode(data []byte) string {
	// The decoder substitutes U+FFFD for what it cannot read; it does not fail.
	decoded, _, _ := transform.Bytes(Decoder(), data)
	return strings.ReplaceAll(string(decoded), "\r\n", "\n")
}

// Digest is the SHA-256, in hex, of the parts joined by NUL.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}
