package extract

import (
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/prose"
)

func FuzzRead(f *testing.F) {
	f.Add("# Title\r\n\r\nREQ-1: One. Two e.g. three。四！\n| a | b |\n")
	f.Add("Rules\n\nid;\"text\nmore\";\n1;2\n")
	f.Add(`<w:body><w:p><w:pStyle w:val="Heading1"/><w:t>a</w:t></w:p><w:tr><w:tc><w:p><w:t>b</w:t></w:p></w:tc></w:tr></w:body>`)
	f.Fuzz(func(t *testing.T, source string) {
		word, _ := readWordXML(strings.NewReader(source), wordStyles{})
		for _, lines := range [][]prose.Line{readText(source), readCSV(source), word} { // Read would hide a panic
			prose.Sentences(lines)
			for _, line := range lines {
				if line.Text == "" {
					t.Errorf("an empty line: %+v", line)
				}
			}
		}
	})
}
