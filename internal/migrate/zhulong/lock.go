package zhulong

import (
	"bytes"
	"encoding/json"
	"fmt"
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

// object is a JSON object whose values are passed on as they are.
type object = map[string]json.RawMessage

// ReadLock returns the lock, or nil if there is none of Zhulong's.
func ReadLock(store *planning.Store) (*Lock, error) {
	var lock Lock
	found, err := read(store, policy.LockFile, &lock)
	if err != nil || !found {
		return nil, err
	}
	if lock.Snapshot == nil {
		return &lock, nil
	}
	hash, err := hashOf(lock.Snapshot)
	if err != nil {
		return nil, fmt.Errorf("hashing the snapshot in %s: %w", policy.LockFile, err)
	}
	if hash != lock.SnapshotHash {
		return nil, fault.Failed("invalid_file", "%s:1: the snapshot does not match its hash; the lock was edited", policy.LockFile).
			Then("restore it, or delete it and after the migration run: zl policy lock")
	}
	return &lock, nil
}

// hashOf hashes a snapshot as Zhulong does: as JSON with sorted keys and an indent of two spaces.
func hashOf(snapshot object) (string, error) {
	data, err := json.Marshal(snapshot)
	if err != nil {
		return "", err
	}
	var decoded any // its maps are encoded with sorted keys, at every depth
	if err := json.Unmarshal(data, &decoded); err != nil {
		return "", err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(decoded); err != nil {
		return "", err
	}
	return text.Digest(strings.TrimSuffix(out.String(), "\n")), nil
}

// Config returns config.json with the locked values in it, so that what has drifted from the old lock also drifts from the new.
func (l *Lock) Config(present []byte) ([]byte, error) {
	config := object{}
	if content := strings.TrimSpace(text.Decode(present)); content != "" && content != "null" {
		if err := json.Unmarshal([]byte(content), &config); err != nil {
			return nil, fmt.Errorf("reading %s: %w", planning.ConfigFile, err)
		}
	}
	if locked := l.Snapshot["privacy"]; locked != nil {
		config["privacy"] = locked
	}
	for _, key := range []string{"document_policy", "rag_backend", "execution_budget", "spec_context", "graphrag", "code_map", "graphify"} {
		locked := l.Snapshot[key]
		if locked == nil {
			continue
		}
		value, err := withLockedValues(config[key], locked)
		if err != nil {
			return nil, fmt.Errorf("applying the locked %s: %w", key, err)
		}
		config[key] = value
	}
	return json.Marshal(config)
}

// withLockedValues gives the keys that a section has their locked values. It adds none, because the snapshot fills in
// missing keys from their twins in other sections. Anything but an object is replaced whole.
func withLockedValues(present, locked json.RawMessage) (json.RawMessage, error) {
	section, presentIsObject := asObject(present)
	lockedSection, lockedIsObject := asObject(locked)
	if !presentIsObject || !lockedIsObject {
		return locked, nil
	}
	for key := range section {
		if value := lockedSection[key]; value != nil {
			section[key] = value
		}
	}
	return json.Marshal(section)
}

func asObject(value json.RawMessage) (object, bool) {
	var decoded object
	err := json.Unmarshal(value, &decoded)
	return decoded, err == nil
}

// OfflineLocked reports whether the offline lock's own file says that it is on. zl goes by config.json alone.
func OfflineLocked(store *planning.Store) (bool, error) {
	var lock struct{ Enabled bool }
	if _, err := read(store, planning.Dir+"/privacy/OFFLINE_LOCK.json", &lock); err != nil {
		return false, err
	}
	return lock.Enabled, nil
}
