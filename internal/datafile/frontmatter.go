package datafile

import (
	"regexp"

	"github.com/zl/zl/internal/text"
)

// FrontMatter parses the YAML between the two --- lines that open a Markdown
// file, and returns the text that follows.
func FrontMatter(name string, data []byte) (file *File, body string, err error) {
	if len(data) > maxBytes {
		_, err := Parse(name, data)
		return nil, "", err
	}
	content := text.Decode(data)
	found := regexp.MustCompile(`(?s)\A(\s*)---[ \t]*(\n.*?\n|\n)---[ \t]*(?:\n|\z)(.*)`).FindStringSubmatch(content)
	if found == nil {
		return nil, "", (&File{Name: name}).at(1, "the file must begin with YAML front matter between two --- lines")
	}
	file, err = Parse(name, []byte(found[1]+found[2])) // the blank lines keep the line numbers right
	return file, found[3], err
}
