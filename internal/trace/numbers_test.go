package trace

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zl/zl/internal/docs/extract"
)

func TestANumberIsStatedByItsValue(t *testing.T) {
	for passage, want := range map[string]bool{
		"up to 30,000 yen": true, "30000": true, "上限は３００００円": true, "3万円": true, "三万元": true,
		"130,000": false, "30,0001": false, "300,000": false, "13万": false, "30,000.5": false, "3万5000": false,
	} {
		if got := States(passage, "30,000"); got != want {
			t.Errorf("States(%q) = %v", passage, got)
		}
	}
}

func TestACitationFollowsRewrappedTextAndNoticesAChange(t *testing.T) {
	read := func(t *rapid.T, content string) []extract.Line {
		lines, err := (&extract.Reader{}).Read("a.md", []byte(content))
		if err != nil {
			t.Fatal(err)
		}
		return lines
	}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-z]{4,8}`), 2, 12).Draw(t, "words")
		citation, _, err := Pin(Reference{Path: "a.md", Line: 1}, read(t, strings.Join(words, " ")+".\n"))
		if err != nil {
			t.Fatal(err)
		}
		blank := rapid.IntRange(0, 5).Draw(t, "blank lines")
		wrapped := strings.Repeat("\n", blank) + words[0]
		for i, word := range words[1:] {
			wrapped += rapid.SampledFrom([]string{" ", "\n", "\r\n"}).Draw(t, fmt.Sprint("gap ", i)) + word
		}
		if line := citation.Follow(read(t, wrapped+".\n")); line != blank+1 {
			t.Fatalf("followed to %d in %q", line, wrapped)
		}
		if line := citation.Follow(read(t, wrapped+" not.\n")); line != 0 {
			t.Fatalf("changed text found at %d", line)
		}
	})
}
