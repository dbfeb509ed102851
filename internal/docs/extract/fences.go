package extract

import (
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

// readMarkdown is readText that also marks the lines within code fences.
func readMarkdown(content string) []prose.Line {
	fenced := map[int]bool{}
	open := ""
	for i, raw := range strings.Split(strings.ReplaceAll(content, "\r", "\n"), "\n") {
		fence, rest := cutFence(strings.TrimLeft(raw, " \t>"))
		switch {
		case open == "":
			open = fence
		case strings.HasPrefix(fence, open) && strings.TrimSpace(rest) == "":
			open = ""
		default:
			fenced[i+1] = true
		}
	}
	lines := readText(content)
	for i := range lines {
		lines[i].Sample = fenced[lines[i].Number]
	}
	return lines
}

// cutFence splits a line after the backticks or tildes that make it a fence. The fence is empty if it is none.
func cutFence(line string) (fence, rest string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", line
	}
	rest = strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, line[:3]) { // code or struck text within one line
		return "", line
	}
	return strings.TrimSuffix(line, rest), rest
}
