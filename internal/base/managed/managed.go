// Package managed keeps one block of zl's text inside a file that belongs to
// someone else, and leaves every other byte alone. It also seals a file that
// is all zl's, so that an edit to it can be noticed.
package managed

import "strings"

// Block is a pair of marker lines.
type Block struct{ Begin, End string }

// The markers for Markdown files, and for files whose comments start with #.
var (
	Markdown = Block{Begin: "<!-- zl:begin (managed by zl; edit outside this block) -->", End: "<!-- zl:end -->"}
	Hash     = Block{Begin: "# zl:begin (managed by zl; edit outside this block)", End: "# zl:end"}
)

// span returns the block's place, including the line break that ends it.
func (b Block) span(content string) (start, end int, found bool) {
	first := strings.Index(content, b.Begin)
	if first < 0 {
		return 0, 0, false
	}
	inside, rest, closed := strings.Cut(content[first:], b.End)
	if !closed {
		return 0, 0, false
	}
	// A marker that was never closed belongs to the file's owner, so the block starts at the last one.
	start = first + strings.LastIndex(inside, b.Begin)
	rest = strings.TrimPrefix(rest, "\r")
	rest = strings.TrimPrefix(rest, "\n")
	return start, len(content) - len(rest), true
}

// lineEnding takes a final CR as CRLF, which is what a line break added after it would make of it.
func lineEnding(content string) string {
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
	content := string(file)
	eol := lineEnding(content)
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
	before := content[:start]
	eol := lineEnding(content)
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
