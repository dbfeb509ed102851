package datafile

import (
	"regexp"
	"strings"

	"github.com/zl/zl/internal/text"
)

// FrontMatter parses the YAML between the two --- lines that open a Markdown
// file, and returns the text that follows.
func FrontMatter(name string, data []byte) (file *File, body string, err error) {
	if len(data) > maxBytes {
		_, err := Parse(name, data)
		return nil, "", err
	}
	header, body, found := SplitFrontMatter(data)
	if !found {
		return nil, "", (&File{Name: name}).at(1, "the file must begin with YAML front matter between two --- lines")
	}
	file, err = Parse(name, []byte(header))
	return file, body, err
}

// SplitFrontMatter returns the YAML, with blank lines before it that keep its line numbers right, and the text that follows.
func SplitFrontMatter(data []byte) (header, body string, found bool) {
	parts := regexp.MustCompile(`(?s)\A(\s*)---[ \t]*(\n.*?\n|\n)---[ \t]*(?:\n|\z)(.*)`).FindStringSubmatch(text.Decode(data))
	if parts == nil {
		return "", "", false
	}
	return strings.Repeat("\n", strings.Count(parts[1], "\n")) + parts[2], parts[3], true
}
