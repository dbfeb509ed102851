package git

import (
	"os"
	"testing"
)

func TestMerge(t *testing.T) {
	dir := newRepository(t, "sha1")
	store := func(content string) Blob {
		writeFile(t, dir, "file", content)
		return Blob(shell(t, dir, "git hash-object -w file"))
	}
	ancestor := store("a\nb\nc\nd\n")
	ours := store("A\nb\nc\nd\n")
	theirs := store("a\nb\nc\nD\n")
	repo := open(t, dir)
	repo.Kept = t.TempDir()

	t.Run("combines separate edits", func(t *testing.T) {
		const want = "A\nb\nc\nD\n"
		merged, clean := repo.Merge(t.Context(), ours, ancestor, theirs)
		data, err := repo.Read(t.Context(), merged)
		if !clean || err != nil || string(data) != want || merged != repo.BlobOf(want) {
			t.Errorf("merged %s, which holds %q (%v)", merged, data, err)
		}
	})

	t.Run("refuses", func(t *testing.T) {
		others := map[string]Blob{
			"a conflict":     store("X\nb\nc\nd\n"),
			"a binary file":  store("a\nb\nc\nd\x00\n"),
			"a deleted file": "",
			"a missing blob": repo.BlobOf("never stored"),
		}
		for name, other := range others {
			if _, clean := repo.Merge(t.Context(), ours, ancestor, other); clean {
				t.Errorf("%s merged", name)
			}
		}
	})

	t.Run("keeps in another folder", func(t *testing.T) {
		kept, _ := repo.Merge(t.Context(), ours, ancestor, theirs)
		scratch := t.TempDir()
		copied := repo.KeepingIn(scratch)
		merged, clean := copied.Merge(t.Context(), kept, theirs, store("a\nb\nc\nD\ne\n"))
		if !clean || !copied.Has(t.Context(), merged) {
			t.Fatal("the copy did not merge a kept blob")
		}
		if entries, err := os.ReadDir(scratch); err != nil || len(entries) != 1 || repo.Has(t.Context(), merged) {
			t.Errorf("the result is not in the other folder alone: %v (%v)", entries, err)
		}
	})
}
