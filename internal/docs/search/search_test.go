package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zl/zl/internal/docs/extract"
)

func openIn(t *testing.T, dir string) *Index {
	t.Helper()
	index, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(index.Close)
	return index
}

func syncOf(root string, files map[string]string) Sync {
	return Sync{
		Root:    root,
		Paths:   slices.Sorted(maps.Keys(files)),
		Reader:  &extract.Reader{},
		Content: func(name string) []byte { return []byte(files[name]) },
	}
}

// update brings the index to the files, and also counts those that it had to read.
func update(t *testing.T, index *Index, files map[string]string) (documents []Document, read int) {
	t.Helper()
	sync := syncOf(t.TempDir(), files)
	sync.Progress = func(int, int) { read++ }
	documents, err := index.Sync(t.Context(), sync)
	if err != nil {
		t.Fatal(err)
	}
	return documents, read
}

// bestHit returns the place of the best hit, or "".
func bestHit(t *testing.T, index *Index, query string) string {
	t.Helper()
	matches, err := index.Query(t.Context(), query, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(matches) == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", matches[0].Path, matches[0].Number)
}

func TestQuery(t *testing.T) {
	index := openIn(t, t.TempDir())
	update(t, index, map[string]string{
		"en.md": "# Shop\n\n## Shipping\n\nParcels leave within a day.\n\n" +
			"## Money\n\nWe like our customers.\nRefunds stop at 30,000 yen.\n\n" +
			"A manager is on duty. Discounts vary.\n\nA manager approves all discounts.\n",
		"ja.md": "営業時間は九時から。\n\n返金の上限は三万円です。\n",
		"zh.md": "发票在月底开具。\n",
	})
	for query, want := range map[string]string{
		"When does a refund stop?": "en.md:10", // the line that fits, and not its paragraph's first
		"30000":                    "en.md:10",
		"shipping":                 "en.md:5",  // through its heading
		"manager discounts":        "en.md:14", // in one sentence
		"返金の上限はいくらですか":             "ja.md:3",
		"什么时候开发票":                  "zh.md:1",
		`"unknown" OR NEAR(*`:      "",
		"":                         "",
	} {
		if got := bestHit(t, index, query); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestSyncReadsOnlyWhatChanged(t *testing.T) {
	index := openIn(t, t.TempDir())
	update(t, index, map[string]string{"kept.md": "apples", "edited.md": "pears", "removed.md": "plums"})
	files := map[string]string{"kept.md": "apples", "edited.md": "cherries", "added.md": "lemons"}
	if _, read := update(t, index, files); read != 2 {
		t.Errorf("read %d files, want the edited and the added one", read)
	}
	if _, read := update(t, index, files); read != 0 {
		t.Errorf("read %d files although none changed", read)
	}
	for query, want := range map[string]string{
		"apples":   "kept.md:1",
		"cherries": "edited.md:1",
		"lemons":   "added.md:1",
		"pears":    "",
		"plums":    "",
	} {
		if got := bestHit(t, index, query); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestAnUnreadableFileKeepsItsProblemAndStopsNoOther(t *testing.T) {
	index := openIn(t, t.TempDir())
	for range 2 {
		documents, _ := update(t, index, map[string]string{"bad.docx": "no zip", "good.md": "apples"})
		if documents[0].Problem == "" || documents[1].Problem != "" {
			t.Errorf("the documents are %+v", documents)
		}
	}
	if got := bestHit(t, index, "apples"); got != "good.md:1" {
		t.Errorf("found %q", got)
	}
}

func TestALightSyncRefusesHeavyWork(t *testing.T) {
	many := map[string]string{}
	for i := range lightFileLimit + 1 {
		many[fmt.Sprintf("%d.md", i)] = "text"
	}
	for _, files := range []map[string]string{many, {"a.PDF": "text"}} {
		sync := syncOf(t.TempDir(), files)
		sync.Light = true
		if _, err := openIn(t, t.TempDir()).Sync(t.Context(), sync); !errors.Is(err, ErrTooMuch) {
			t.Errorf("a light sync of %d files gave the error %v", len(files), err)
		}
	}
}

func TestADamagedIndexIsReplaced(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, fileName), []byte("this is no database"), 0o600); err != nil {
		t.Fatal(err)
	}
	index := openIn(t, dir)
	update(t, index, map[string]string{"a.md": "apples"})
	if got := bestHit(t, index, "apples"); got != "a.md:1" {
		t.Errorf("found %q", got)
	}
}

func TestAnInterruptedOpenKeepsTheIndex(t *testing.T) {
	dir := t.TempDir()
	index := openIn(t, dir)
	update(t, index, map[string]string{"a.md": "apples"})
	index.Close()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(cancelled, dir); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
	if got := bestHit(t, openIn(t, dir), "apples"); got != "a.md:1" {
		t.Errorf("found %q", got)
	}
}

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"Refunds stopped": {"refund", "stop"},
		"３０,０００ or 1,2":   {"30000", "or", "1", "2"},
		"返金はAPI":          {"返", "返金", "金", "金は", "api"},
	} {
		if got := terms(text); !slices.Equal(got, want) {
			t.Errorf("terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestATopicLeavesOutCommonWords(t *testing.T) {
	tests := []struct {
		request string
		text    string
		want    bool
	}{
		{request: "fix the refundLimit bug", text: "Refunds need approval.", want: true},
		{request: "fix the refundLimit bug", text: "Fix the bug in shipping.", want: false},
		{request: "返金のバグを修正", text: "返金は七日以内。", want: true},
		{request: "返金のバグを修正", text: "配送のバグを修正する。", want: false},
	}
	for _, test := range tests {
		if got := TopicOf(test.request).Touches(test.text); got != test.want {
			t.Errorf("%q touches the topic of %q: %v, want %v", test.text, test.request, got, test.want)
		}
	}
}
