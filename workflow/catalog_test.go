package workflow

import (
	"strconv"
	"testing"
	"time"

	"github.com/zl/zl/planning"
)

func TestTheCatalogFollowsTheRecords(t *testing.T) {
	store, err := planning.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	add := func(w *Workflow, second int, events ...Event) {
		t.Helper()
		if err := w.Add(time.Unix(int64(second), 0), events...); err != nil || w.Save() != nil {
			t.Fatal(err)
		}
	}
	expect := func(latest string, children int) {
		t.Helper()
		if under, err := Under(store, "g"); Latest(store) != latest || len(under) != children || err != nil {
			t.Errorf("latest %s, %d children, %v", Latest(store), len(under), err)
		}
	}
	running, _ := Create(store, "running", &Started{Kind: "debug", Grant: "g"}, time.Unix(1, 0))
	add(running, 1)
	for i := range worthACatalog {
		w, _ := Create(store, strconv.Itoa(i), &Started{Kind: "debug", Grant: []string{"g", "", "other", ""}[i%4]}, time.Unix(2, 0))
		add(w, 2+i, &Completed{})
	}
	expect("99", 26)
	if !store.Exists(catalogFile) {
		t.Fatal("no catalog was kept")
	}
	expect("99", 26)
	add(running, 500, &Blocked{})
	expect("running", 26)
	if err := store.Write(catalogFile, []byte(catalogHeader+"gone\t999999\tg\n0\tnonsense")); err != nil {
		t.Fatal(err)
	}
	expect("running", 26)
}
