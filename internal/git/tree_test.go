package git

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawTree(t *rapid.T) Tree {
	paths := rapid.StringMatching(`[ab.-]{1,2}(/[ab])?`)
	blobs := rapid.SampledFrom([]Blob{"1", "2", "100755:1"})
	var files []File
	for path, blob := range rapid.MapOf(paths, blobs).Draw(t, "files") {
		files = append(files, File{Path: path, Blob: blob})
	}
	return Tree{}.With(files)
}

func TestDiffAndWithUndoEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := drawTree(t)
		after := drawTree(t)
		changes := Diff(before, after)
		if got := before.With(After(changes)); !slices.Equal(got, after) {
			t.Fatalf("%v leads to %v, want %v", changes, got, after)
		}
		if got := after.With(Before(changes)); !slices.Equal(got, before) {
			t.Fatalf("%v leads back to %v, want %v", changes, got, before)
		}
	})
}
