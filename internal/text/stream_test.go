package text

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestBinary(t *testing.T) {
	tests := []struct {
		name, data string
		want       bool
	}{
		{name: "empty"},
		{name: "Latin-1", data: "caf\xe9"},
		{name: "UTF-16, little-endian", data: "\xff\xfea\x00"},
		{name: "UTF-16, big-endian", data: "\xfe\xff\x00a"},
		{name: "a late NUL", data: strings.Repeat("a", sniffLength) + "\x00"},
		{name: "an early NUL", data: "a\x00", want: true},
		{name: "UTF-32", data: "\xff\xfe\x00\x00a\x00\x00\x00", want: true},
	}
	for _, test := range tests {
		if got := Binary([]byte(test.data)); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func addedLines(t *testing.T, before, after string) []string {
	t.Helper()
	var added []string
	err := AddedLines(t.Context(), strings.NewReader(before), strings.NewReader(after), func(number int, line string) {
		added = append(added, fmt.Sprint(number, ":", line))
	})
	if err != nil {
		t.Fatal(err)
	}
	return added
}

func TestAddedLines(t *testing.T) {
	tests := []struct {
		name, before, after string
		want                []string
	}{
		{name: "new", before: "a\n", after: "a\n\nb", want: []string{"2:", "3:b"}},
		{name: "repeated", before: "a\n", after: "a\na\n", want: []string{"2:a"}},
		{name: "moved", before: "a\nb\n", after: "b\na\n"},
		{name: "other line endings", before: "a\nb\n", after: "a\r\nb\r\n"},
		{name: "binary before", before: "a\n\x00", after: "a\n", want: []string{"1:a"}},
	}
	for _, test := range tests {
		if got := addedLines(t, test.before, test.after); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAWordIsFoundWhereALongLineIsCut(t *testing.T) {
	long := strings.Repeat("x", longestPiece-3) + "needle" + strings.Repeat("x", 2*longestPiece)
	added := addedLines(t, "", long+"\nlast\n")
	holdsNeedle := func(piece string) bool { return strings.HasPrefix(piece, "1:") && strings.Contains(piece, "needle") }
	if !slices.ContainsFunc(added, holdsNeedle) || added[len(added)-1] != "2:last" {
		t.Errorf("got %.20q", added)
	}
}

func TestAddedLinesReturnsAReadError(t *testing.T) {
	failure := errors.New("the disk failed")
	after := io.MultiReader(strings.NewReader(strings.Repeat("a\n", sniffLength)), iotest.ErrReader(failure))
	if err := AddedLines(t.Context(), strings.NewReader(""), after, func(int, string) {}); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
