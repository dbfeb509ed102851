package search

import (
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

// A long paragraph is cut at the first sentence end after ampleBytes, and at any line after mostBytes.
const (
	ampleBytes = 400
	mostBytes  = 2000
)

// A passage is what is ranked: a paragraph, a list item or a row.
type passage struct {
	// context holds the title and the heading above it, which say what it is about.
	context string
	lines   []prose.Line
}

func passages(lines []prose.Line) []passage {
	var all []passage
	var title, heading string
	size := 0
	for i, line := range lines {
		if line.Heading {
			if i == 0 {
				title = line.Text
			} else {
				heading = line.Text
			}
			hasTextBelow := i+1 < len(lines) && !lines[i+1].Heading
			if hasTextBelow {
				continue // it is found through the passages below it
			}
		}
		isFull := size > mostBytes || size > ampleBytes && endsSentence(lines[i-1].Text)
		if line.Starts || len(all) == 0 || isFull {
			all = append(all, passage{context: strings.TrimSpace(title + "\n" + heading + "\n" + line.Sheet)})
			size = 0
		}
		current := &all[len(all)-1]
		current.lines = append(current.lines, line)
		size += len(line.Text)
	}
	return all
}

// endsSentence allows for a closing quote or bracket after the full stop.
func endsSentence(line string) bool {
	tail := line[max(len(line)-len("。"), 0):]
	return strings.ContainsAny(tail, ".。")
}
