package trace

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zl/zl/internal/docs/prose"
)

// linesOf numbers the lines that have text. Each after a blank one starts a paragraph.
func linesOf(content string) []prose.Line {
	var lines []prose.Line
	starts := true
	for i, raw := range strings.Split(content, "\n") {
		line := strings.TrimSpace(raw)
		if line != "" {
			lines = append(lines, prose.Line{Number: i + 1, Text: line, Starts: starts})
		}
		starts = line == ""
	}
	return lines
}

func TestACitationFollowsRewrappedTextAndNoticesAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-z]{4,8}`), 2, 12).Draw(t, "words")
		citation, _, err := Pin(Reference{Path: "a.md", Line: 1}, linesOf(strings.Join(words, " ")+"."))
		if err != nil {
			t.Fatal(err)
		}
		blankLines := rapid.IntRange(0, 5).Draw(t, "blank lines")
		wrapped := strings.Repeat("\n", blankLines) + words[0]
		for _, word := range words[1:] {
			wrapped += rapid.SampledFrom([]string{" ", "\n"}).Draw(t, "gap") + word
		}
		if line := citation.Follow(linesOf(wrapped + ".")); line != blankLines+1 {
			t.Fatalf("followed to %d in %q", line, wrapped)
		}
		if line := citation.Follow(linesOf(wrapped + " not.")); line != 0 {
			t.Fatalf("changed text found at %d", line)
		}
	})
}

func TestFollow(t *testing.T) {
	const original = "Intro.\nMore.\nRefunds stop at 30,000.\n"
	tests := []struct {
		name  string
		cited int
		now   string
		want  int
	}{
		{name: "the nearest copy", cited: 3, now: "Refunds stop at 30,000.\nA.\nB.\nRefunds stop at 30,000.\n", want: 4},
		{name: "other markup", cited: 3, now: "- **Refunds** stop at 30,000.\n", want: 1},
		{name: "a whole document that moved down", cited: 0, now: "\n" + original, want: 2},
		{name: "a whole document that grew", cited: 0, now: original + "Except on Sundays.\n", want: 0},
	}
	for _, test := range tests {
		citation, _, err := Pin(Reference{Path: "a.md", Line: test.cited}, linesOf(original))
		if err != nil {
			t.Fatal(err)
		}
		if got := citation.Follow(linesOf(test.now)); got != test.want {
			t.Errorf("%s: followed to %d, want %d", test.name, got, test.want)
		}
	}
}

func TestSuccessor(t *testing.T) {
	citation := Citation{Reference: Reference{Path: "a.md", Line: 1}, Sentences: 1}
	now := linesOf("A new first line.\nRefunds stop at 50,000 yen.\n")
	tests := []struct {
		before    string
		wantAfter string
		wantLine  int
	}{
		{before: "Refunds stop at 30,000 yen.", wantAfter: "Refunds stop at 50,000 yen.", wantLine: 2},
		{before: "", wantAfter: "A new first line.", wantLine: 1},
		{before: "Nothing like this is left.", wantAfter: "", wantLine: 0},
	}
	for _, test := range tests {
		if after, line := citation.Successor(now, test.before); after != test.wantAfter || line != test.wantLine {
			t.Errorf("the successor of %q is %q at %d", test.before, after, line)
		}
	}
}
