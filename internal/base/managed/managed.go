// Package managed keeps one block of zl's text inside a file that belongs to
// someone else, and leaves every other byte alone.
package managed

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

// Block is a pair of marker lines.
type Block struct{ Begin, End string }

// The markers for Markdown files, and for files whose comments start with #.
var (
	Markdown = Block{"<!-- zl:begin (managed by zl; edit outside this block) -->", "<!-- zl:end -->"}
	Hash     = Block{"# zl:begin (managed by zl; edit outside this block)", "# zl:end"}
)

// span returns the block's place, including the line break that ends it.
func (b Block) span(content string) (start, end int, found bool) {
	first := strings.Index(content, b.Begin)
	end = first + strings.Index(content[max(first, 0):], b.End)
	if first < 0 || end < first {
		return 0, 0, false
	}
	start = strings.LastIndex(content[:end], b.Begin)
	rest := content[end+len(b.End):]
	return start, len(content) - len(strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")), true
}

func newline(content string) string {
	if strings.Contains(content+"\n", "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// In reports whether file holds the block.
func (b Block) In(file []byte) bool {
	_, _, found := b.span(string(file))
	return found
}

// Put sets the block's body, adding the block at the end if it is not there.
func (b Block) Put(file []byte, body string) []byte {
	content, eol := string(file), newline(string(file))
	block := strings.ReplaceAll(b.Begin+"\n"+strings.TrimSuffix(body, "\n")+"\n"+b.End+"\n", "\n", eol)
	if start, end, found := b.span(content); found {
		return []byte(content[:start] + block + content[end:])
	}
	if content != "" {
		// Exactly one line break is added, so that Remove can give back the original bytes.
		content += eol
	}
	return []byte(content + block)
}

// Remove undoes Put.
func (b Block) Remove(file []byte) []byte {
	content := string(file)
	start, end, found := b.span(content)
	if !found {
		return file
	}
	before, eol := content[:start], newline(content)
	if end == len(content) || strings.HasSuffix(before, eol+eol) {
		before = strings.TrimSuffix(before, eol)
	}
	return []byte(before + content[end:])
}

// Outside returns file without the block and without the space around it, for
// telling whether anything but the block has changed.
func (b Block) Outside(file []byte) string {
	return strings.TrimSpace(strings.ReplaceAll(string(b.Remove(file)), "\r\n", "\n"))
}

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
