package zhulong

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

// Lock is Zhulong's policy lock. One that failed has no snapshot.
type Lock struct {
	SnapshotHash string
	Snapshot     object
}

type object = map[string]json.RawMessage

// ReadLock returns the lock, or nil if there is none of Zhulong's.
func ReadLock(store *planning.Store) (*Lock, error) {
	var lock Lock
	if found, err := read(store, policy.LockFile, &lock); !found {
		return nil, err
	}
	if lock.Snapshot != nil && lock.hash() != lock.SnapshotHash {
		return nil, fault.Failed("invalid_file", "%s:1: the snapshot does not match its hash; the lock was edited", policy.LockFile).
			Then("restore it, or delete it and after the migration run: zl policy lock")
	}
	return &lock, nil
}

// hash is over JSON with sorted keys and an indent of two spaces.
func (l *Lock) hash() string {
	var sorted any
	data, _ := json.Marshal(l.Snapshot) // it was read as JSON
	_ = json.Unmarshal(data, &sorted)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(sorted)
	return text.Digest(strings.TrimSuffix(out.String(), "\n"))
}

// Config returns config.json with the locked values in it, so that what has drifted from the old lock also drifts from the new.
func (l *Lock) Config(present []byte) ([]byte, error) {
	config := object{}
	_ = json.Unmarshal([]byte(text.Decode(present)), &config) // the settings have been read from it
	for _, key := range []string{"document_policy", "rag_backend", "privacy", "execution_budget", "spec_context", "graphrag", "code_map", "graphify"} {
		var locked, section object
		if l.Snapshot[key] == nil {
			continue
		}
		if json.Unmarshal(l.Snapshot[key], &locked) != nil || key == "privacy" || json.Unmarshal(config[key], &section) != nil {
			config[key] = l.Snapshot[key]
			continue
		}
		for name := range section { // the snapshot fills in the others from their twins in other sections
			if locked[name] != nil {
				section[name] = locked[name]
			}
		}
		config[key], _ = json.Marshal(section)
	}
	return json.Marshal(config)
}

// OfflineLocked reports whether the offline lock's own file says that it is on. zl goes by config.json alone.
func OfflineLocked(store *planning.Store) (bool, error) {
	var lock struct{ Enabled bool }
	_, err := read(store, planning.Dir+"/privacy/OFFLINE_LOCK.json", &lock)
	return lock.Enabled, err
}
