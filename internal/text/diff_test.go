package text

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sergi/go-diff/diffmatchpatch"
	"pgregory.net/rapid"
)

// sides rebuilds the lines of both texts from their comparison.
func sides(edits Edits) (before, after []string) {
	for _, edit := range edits {
		if edit.Op != '+' {
			before = append(before, edit.Text)
		}
		if edit.Op != '-' {
			after = append(after, edit.Text)
		}
	}
	return before, after
}

func joinLines(lines []string) string {
	return strings.Join(append(slices.Clip(lines), ""), "\n")
}

func generate(count int, line func(i int) string) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = line(i)
	}
	return lines
}

// unboundedDiff is what go-diff makes of two texts when nothing limits it.
func unboundedDiff(before, after string) []string {
	marks := map[diffmatchpatch.Operation]string{
		diffmatchpatch.DiffDelete: "-",
		diffmatchpatch.DiffInsert: "+",
		diffmatchpatch.DiffEqual:  " ",
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	a, b, table := differ.DiffLinesToRunes(before, after)
	var lines []string
	for _, diff := range differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), table) {
		for line := range strings.Lines(diff.Text) {
			lines = append(lines, marks[diff.Type]+strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

func TestCloseTextsGetTheShortestDiff(t *testing.T) {
	texts := rapid.StringMatching(`([a-d]?\n){0,40}a?`)
	rapid.Check(t, func(t *rapid.T) {
		before := texts.Draw(t, "before")
		after := texts.Draw(t, "after")
		var got []string
		for _, edit := range Compare(before, after) {
			got = append(got, string(edit.Op)+edit.Text)
		}
		if want := unboundedDiff(before, after); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestDistanceCountsTheChangedLinesUpToItsLimit(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 20)
	rapid.Check(t, func(t *rapid.T) {
		before := texts.Draw(t, "before")
		after := texts.Draw(t, "after")
		limit := rapid.IntRange(0, 20).Draw(t, "limit")
		want := Compare(joinLines(before), joinLines(after)).Changed()
		ids := map[string]int32{}
		got, ok := new(aligner).distance(identify(before, ids), identify(after, ids), limit)
		if ok != (want <= limit) || ok && got != want {
			t.Fatalf("got %d, %v; the diff changes %d lines", got, ok, want)
		}
	})
}

// An unbounded diff of most of these pairs takes minutes.
func TestDistantTextsAreComparedWithinBounds(t *testing.T) {
	const size = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	numbered := generate(size, func(i int) string { return fmt.Sprint("old ", i) })
	shuffled := slices.Clone(numbered)
	random.Shuffle(size, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	coin := func(int) string { return fmt.Sprint(random.IntN(2)) }
	tosses := generate(size, coin)
	everyFiftieth := func(lines []string, replacement string) []string {
		edited := slices.Clone(lines)
		for i := 0; i < len(edited); i += 50 {
			edited[i] = replacement
		}
		return edited
	}
	manyDistinct := generate(maxLineRunes+100_000, func(i int) string { return fmt.Sprint(i) })

	tests := []struct {
		name          string
		before, after []string
		mostChanged   int
	}{
		{name: "rewritten", before: numbered, after: generate(size, func(i int) string { return fmt.Sprint("new ", i) }), mostChanged: 2 * size},
		{name: "shuffled", before: numbered, after: shuffled, mostChanged: 2*size - 500},
		{name: "halves swapped", before: numbered, after: slices.Concat(numbered[size/2:], numbered[:size/2]), mostChanged: size},
		{name: "edited throughout", before: numbered, after: everyFiftieth(numbered, "new"), mostChanged: 2 * size / 50},
		{name: "repetitive and edited throughout", before: tosses, after: everyFiftieth(tosses, "0"), mostChanged: 2 * size / 50},
		{name: "repetitive and unrelated", before: tosses, after: generate(size, coin), mostChanged: size / 2},
		{name: "more lines than there are characters", before: manyDistinct, after: manyDistinct[1:], mostChanged: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			edits := Compare(joinLines(test.before), joinLines(test.after))
			before, after := sides(edits)
			if !slices.Equal(before, test.before) || !slices.Equal(after, test.after) {
				t.Error("the diff does not lead from one text to the other")
			}
			if edits.Changed() > test.mostChanged {
				t.Errorf("%d lines changed, want at most %d", edits.Changed(), test.mostChanged)
			}
		})
	}
}

func TestAPartIsReplacedWhenTheStepsRunOut(t *testing.T) {
	ids := map[string]int32{}
	before := identify(strings.Fields("start a b a b end"), ids)
	after := identify(strings.Fields("start b a b a end"), ids)
	al := aligner{keptOld: make([]bool, len(before)), keptNew: make([]bool, len(after)), distinctLines: len(ids)}
	al.alignTexts(before, after)
	want := []bool{true, false, false, false, false, true}
	if !slices.Equal(al.keptOld, want) || !slices.Equal(al.keptNew, want) {
		t.Errorf("kept %v and %v, want %v", al.keptOld, al.keptNew, want)
	}
}

func TestUnifiedJoinsChangesWhoseContextTouches(t *testing.T) {
	before := joinLines(strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12"))
	after := joinLines(strings.Fields("2 3 4 5 7 8 9 10 11 twelve"))
	want := "@@ -1 +1 @@\n-1\n 2\n 3\n 4\n 5\n-6\n 7\n 8\n@@ -10 +8 @@\n 10\n 11\n-12\n+twelve\n"
	if got := Compare(before, after).Unified(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
