package datafile

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

// frontMatter captures the space before the first ---, the YAML, and the text after the second.
var frontMatter = text.Pattern(`(?s)\A(\s*)---[ \t]*(\n.*?\n|\n)---[ \t]*(?:\n|\z)(.*)`)

// FrontMatter parses the YAML between the two --- lines that open a Markdown
// file, and returns the text that follows.
func FrontMatter(name string, data []byte) (file *File, body string, err error) {
	if len(data) > maxBytes {
		return nil, "", errTooLarge(name)
	}
	header, body, found := SplitFrontMatter(data)
	if !found {
		unparsed := File{Name: name}
		return nil, "", unparsed.errAt(1, "the file must begin with YAML front matter between two --- lines")
	}
	file, err = Parse(name, []byte(header))
	return file, body, err
}

// SplitFrontMatter returns the YAML, with blank lines before it that keep its line numbers right, and the text that follows.
func SplitFrontMatter(data []byte) (header, body string, found bool) {
	parts := frontMatter().FindStringSubmatch(text.Decode(data))
	if parts == nil {
		return "", "", false
	}
	blankLines := strings.Repeat("\n", strings.Count(parts[1], "\n"))
	return blankLines + parts[2], parts[3], true
}
