package managed

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

const sealStart = "<!-- zl rewrites this file until you edit it: "

// Seal ends a Markdown file that is all zl's with a digest of what it says.
func Seal(body string) string {
	return body + "\n" + sealStart + text.Digest(text.Essence(body))[:12] + " -->\n"
}

// Sealed reports whether a file still says what it said when it was sealed.
func Sealed(content string) bool {
	body, _, found := strings.Cut(content, sealStart)
	return found && text.Essence(Seal(body)) == text.Essence(content)
}
