package docs

import (
	"fmt"
	"os"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/project"
)

// ExportText replaces a folder with the text of every document, each line at the number by which it is cited.
func ExportText(p *project.Project, folder, extension string) (written, skipped int, err error) {
	if err := removeFolder(p, folder); err != nil {
		return 0, 0, fmt.Errorf("clearing %s: %w", folder, err)
	}
	for _, name := range List(p) {
		lines, readable := readOrSkip(p, name)
		if !readable {
			skipped++
			continue
		}
		if err := p.Store.Write(folder+"/"+name+extension, []byte(plainText(lines))); err != nil {
			return written, skipped, err
		}
		written++
	}
	return written, skipped, nil
}

// removeFolder follows no link out of the project.
func removeFolder(p *project.Project, folder string) error {
	root, err := os.OpenRoot(p.Store.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	return root.RemoveAll(folder)
}

func plainText(lines []prose.Line) string {
	var text strings.Builder
	previous := 0
	for _, line := range lines {
		blankLines := max(line.Number-previous-1, 0)
		text.WriteString(strings.Repeat("\n", blankLines))
		text.WriteString(strings.ReplaceAll(line.Text, "\n", " "))
		text.WriteByte('\n')
		previous = line.Number
	}
	return text.String()
}
