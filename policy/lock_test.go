package policy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const blockingManifest = "gates: {tests: block, docs: block, regression: warn, graph: block}"

func reading(content string) func(string) ([]byte, error) {
	return func(string) ([]byte, error) { return []byte(content), nil }
}

// The sample is a released lock of blockingManifest. It holds neither the level of tests nor that of docs.
func TestALockWithoutBlockLevelsStillMatches(t *testing.T) {
	lock, err := ReadLock(func(string) ([]byte, error) { return os.ReadFile("testdata/lock-without-block-levels.json") })
	if err != nil || lock == nil {
		t.Fatalf("%v, %v", lock, err)
	}
	present := snapshotOf(t, blockingManifest)
	if present.Hash() != lock.SnapshotHash {
		t.Errorf("the hash is %s, and was %s", present.Hash(), lock.SnapshotHash)
	}
	started := Baseline{Settings: lock.Snapshot, Lock: &lock.Snapshot}
	if drift := started.Drift(Baseline{Settings: present, Lock: &lock.Snapshot}); len(drift) > 0 {
		t.Errorf("drift: %v", drift)
	}
}

func TestANewLockPinsBlockLevels(t *testing.T) {
	data, err := json.Marshal(NewLock(snapshotOf(t, blockingManifest), time.Unix(0, 0)))
	if err != nil {
		t.Fatal(err)
	}
	lock, err := ReadLock(reading(string(data)))
	if err != nil {
		t.Fatal(err)
	}
	drift := Drift(lock.Snapshot, snapshotOf(t, "gates: {tests: block, graph: block}"))
	if len(drift) != 1 || drift[0].String() != `gates.docs: "block" -> <missing> (loosens)` {
		t.Errorf("drift: %v", drift)
	}
	if _, err := ReadLock(reading(strings.Replace(string(data), `"docs":"block",`, "", 1))); err == nil {
		t.Error("a level can be cut out of the lock")
	}
}

func TestLoadSigners(t *testing.T) {
	signers, err := LoadSigners(reading("# team\nb  key\r\n\na key\nb key\n"))
	if err != nil || !slices.Equal(signers, []string{"a key", "b key"}) {
		t.Errorf("got %q, %v", signers, err)
	}
	if _, err := LoadSigners(func(string) ([]byte, error) { return nil, fs.ErrNotExist }); err != nil {
		t.Errorf("an absent file: %v", err)
	}
	if _, err := LoadSigners(func(string) ([]byte, error) { return nil, fs.ErrPermission }); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("an unreadable file: %v", err)
	}
}
