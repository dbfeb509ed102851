package git

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func utf16(t *testing.T, order unicode.Endianness, content string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(content)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestAddedLines(t *testing.T) {
	const paddingLines = 9000
	padding := strings.Repeat(strings.Repeat("x", 999)+"\n", paddingLines)
	afterPadding := []string{fmt.Sprint(paddingLines+1, ":new")}
	tests := []struct {
		name, before, after string
		want                []string
		compared            bool
	}{
		{name: "plain", before: "a\nb\n", after: "a\nnew\nb\n", want: []string{"2:new"}, compared: true},
		{
			name:     "UTF-16, little-endian",
			before:   utf16(t, unicode.LittleEndian, "a\r\n"),
			after:    utf16(t, unicode.LittleEndian, "a\r\nnew\r\n"),
			want:     []string{"2:new"},
			compared: true,
		},
		{
			name:     "turned into UTF-16, big-endian",
			before:   "a\n",
			after:    utf16(t, unicode.BigEndian, "a\n返金"),
			want:     []string{"2:返金"},
			compared: true,
		},
		{name: "binary", before: "a\n", after: "new\n\x00"},
		{name: "binary with a byte order mark", before: "a\n", after: "\xff\xfea\x00\x00\x00"},
		{name: "text in place of a binary", before: "a\n\x00", after: "a\n", want: []string{"1:a"}},
		{name: "large", before: padding, after: padding + "new\n", want: afterPadding},
		{name: "large UTF-16", before: padding, after: utf16(t, unicode.BigEndian, padding+"new\r\n"), want: afterPadding},
		{name: "large before", before: padding + "a\n", after: "a\nnew", want: []string{"2:new"}},
		{name: "large binary", before: "a\n", after: "\x00" + padding},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repo, change := changeFile(t, "sha1", test.before, "", test.after)
			var got []string
			err := repo.AddedLines(t.Context(), change, func(number int, line string) {
				got = append(got, fmt.Sprint(number, ":", line))
			})
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %.80q (%v), want %q", got, err, test.want)
			}
			edits, compared := repo.Compare(t.Context(), change)
			if compared != test.compared || compared && edits.Changed() != len(test.want) {
				t.Errorf("compared: %v, with the edits %v", compared, edits)
			}
		})
	}
}

func TestAddedLinesReportsASideThatCannotBeRead(t *testing.T) {
	repo, change := changeFile(t, "sha1", "a\n", "", "b\n")
	visit := func(_ int, line string) { t.Errorf("visited %q", line) }

	withoutOld := change
	withoutOld.Old = repo.BlobOf("never stored")
	if err := repo.AddedLines(t.Context(), withoutOld, visit); err == nil {
		t.Error("a missing old version is no error")
	}
	if err := os.Remove(repo.abs(change.Path)); err != nil {
		t.Fatal(err)
	}
	if err := repo.AddedLines(t.Context(), change, visit); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

// allocatedBy returns how many bytes f allocates, whether or not it keeps them.
func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestALargeFileIsNeverHeldInMemory(t *testing.T) {
	content := strings.Repeat(strings.Repeat("x", 1023)+"\n", largestMerge/1024+1)
	digest := sha256.Sum256([]byte(content))
	stores := []struct{ name, format, script string }{
		{name: "loose", format: "sha1"},
		{name: "packed", format: "sha1", script: "git repack -adq"},
		{name: "loose SHA-256", format: "sha256"},
		{name: "packed SHA-256", format: "sha256", script: "git repack -adq"},
		{name: "borrowed", format: "sha1", script: `mv .git/objects .git/lent
			mkdir -p .git/objects/info
			echo "$PWD/.git/lent" > .git/objects/info/alternates`},
	}
	for _, store := range stores {
		t.Run(store.name, func(t *testing.T) {
			ctx := t.Context()
			repo, change := changeFile(t, store.format, content, store.script, content+"new\n")
			allocated := allocatedBy(func() {
				copied := sha256.New()
				if err := repo.CopyBlob(ctx, copied, change.Old); err != nil || !bytes.Equal(copied.Sum(nil), digest[:]) {
					t.Errorf("the copy differs (%v)", err)
				}
				if _, err := repo.ReadBlobWithin(ctx, change.Old, LargeFile); !errors.Is(err, ErrTooLarge) {
					t.Errorf("a bounded read gives %v", err)
				}
				if err := repo.Keep(After([]Change{change})); err != nil || !repo.Has(ctx, change.New) {
					t.Errorf("the file was not kept (%v)", err)
				}
				if _, compared := repo.CompareRecorded(ctx, change, false); compared {
					t.Error("it was compared")
				}
				if _, merged := repo.Merge(ctx, change.Old, change.Old, change.New); merged {
					t.Error("it was merged")
				}
				added := 0
				if err := repo.AddedLines(ctx, change, func(int, string) { added++ }); err != nil || added != 1 {
					t.Errorf("%d lines were added (%v)", added, err)
				}
			})
			if allocated > LargeFile {
				t.Errorf("%d MiB were allocated", allocated>>20)
			}
		})
	}
}
