package planning

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type testView struct {
	LastEvent Head `json:"lastEvent"`
}

func saved(t rapid.TB, store *Store, dir string, notes ...string) []string {
	ledger := store.NewLedger(dir, "VIEW.json")
	for _, note := range notes {
		if _, err := ledger.Add("note", time.Unix(0, 0), map[string]string{"text": note}); err != nil {
			t.Fatal(err)
		}
	}
	if err := ledger.Save(testView{LastEvent: ledger.Head()}); err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(string(ledger.data)))
}

// The hash was computed with sha256sum from the first line.
func TestLedgerFormat(t *testing.T) {
	store := newStore(t)
	want := []string{
		`{"at":"1970-01-01T00:00:00Z","chain":"w","data":{"text":"<返金>"},"prev":"","seq":1,"type":"note","version":1}` + "\n",
		`{"at":"1970-01-01T00:00:00Z","chain":"w","data":{"text":""},` +
			`"prev":"30e640694eb442a062528520c0e74cdc2c10b65bf9c11ef9ab37fe92cc23ccb1","seq":2,"type":"note","version":1}` + "\n",
	}
	if got := saved(t, store, Dir+"/w", "<返金>", ""); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnyEditToALedgerShows(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		store := newStore(t)
		lines := saved(rt, store, Dir+"/w", rapid.SliceOfN(rapid.String(), 2, 6).Draw(rt, "notes")...)
		edited := slices.Clone(lines)
		at := rapid.IntRange(0, len(lines)-1).Draw(rt, "line")
		edit := rapid.SampledFrom([]string{"reformat", "change", "remove", "swap", "repeat", "cut"}).Draw(rt, "edit")
		switch edit {
		case "reformat":
			edited[at] = " " + strings.Replace(strings.TrimSuffix(lines[at], "\n"), `{"at":`, `{ "at" : `, 1) + "\r\n\n"
		case "change":
			edited[at] = strings.Replace(lines[at], `"text":"`, `"text":"x`, 1)
		case "remove":
			edited = slices.Delete(edited, at, at+1)
		case "swap":
			next := (at + 1) % len(lines)
			edited[at], edited[next] = lines[next], lines[at]
		case "repeat":
			edited = append(edited, lines[at])
		case "cut":
			edited = edited[:max(at, 1)]
		}
		if err := store.Write(Dir+"/w/events.jsonl", []byte(strings.Join(edited, ""))); err != nil {
			rt.Fatal(err)
		}
		ledger, err := store.ReadLedger(Dir+"/w", "VIEW.json")
		if err != nil || (ledger.Break == nil) != (edit == "reformat") {
			rt.Fatalf("error %v, ledger %+v", err, ledger)
		}
	})
}

func TestAnUnreadableViewIsAnError(t *testing.T) {
	store := newStore(t)
	saved(t, store, Dir+"/w", "note")
	if _, err := store.Folder(Dir + "/w/FOLDER.json"); err != nil {
		t.Fatal(err)
	}
	if _, err := store.ReadLedger(Dir+"/w", "FOLDER.json"); err == nil {
		t.Error("the ledger passes for whole, though its view cannot be read")
	}
}

func newStore(t *testing.T) *Store {
	t.Helper()
	store, err := At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return store
}
