package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// LockFile is where the locked policy is kept.
const LockFile = planning.Dir + "/policies/POLICY_LOCK.json"

// SignersFile lists the keys whose signatures count, in the format of ssh-keygen.
const SignersFile = planning.Dir + "/policies/allowed_signers"

const lockVersion = 1

// ReadSigners returns the lines of the allowed signers file, without comments.
// A file that cannot be read gives none, so a caller that decides anything uses LoadSigners.
func ReadSigners(read func(name string) ([]byte, error)) []string {
	signers, _ := LoadSigners(read)
	return signers
}

// LoadSigners returns the lines of the allowed signers file, without comments. Without the file, nobody can sign.
func LoadSigners(read func(name string) ([]byte, error)) ([]string, error) {
	data, err := read(SignersFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the allowed signers: %w", err)
	}
	var signers []string
	for line := range strings.Lines(text.Decode(data)) {
		signer := strings.Join(strings.Fields(line), " ")
		if signer != "" && !strings.HasPrefix(signer, "#") {
			signers = append(signers, signer)
		}
	}
	slices.Sort(signers)
	return slices.Compact(signers), nil
}

// Statement is what the user signs to agree to the locked policy.
func (l Lock) Statement() string { return "zl policy-lock v1 " + l.SnapshotHash + "\n" }

// Lock is a policy that the project has pinned.
type Lock struct {
	Version      int       `json:"version"`
	GeneratedAt  time.Time `json:"generatedAt"`
	SnapshotHash string    `json:"snapshotHash"`
	Snapshot     Snapshot  `json:"snapshot"`
	// Signature is an SSH signature over the hash.
	Signature string `json:"signature,omitempty"`
}

// NewLock pins a snapshot. The lock's hash covers all of it, also the levels that Snapshot.Hash leaves out.
func NewLock(snapshot Snapshot, now time.Time) Lock {
	return Lock{
		Version:      lockVersion,
		GeneratedAt:  now.UTC().Truncate(time.Millisecond),
		SnapshotHash: snapshot.wholeHash(),
		Snapshot:     snapshot,
	}
}

// ReadLock returns the project's lock, or nil if it has none.
func ReadLock(read func(name string) ([]byte, error)) (*Lock, error) {
	data, err := read(LockFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	file, err := datafile.Parse(LockFile, data)
	if err != nil {
		return nil, err
	}
	var lock Lock
	err = json.Unmarshal([]byte(text.Decode(data)), &lock)
	const relock = "restore it from git, or have the user run: zl policy lock"
	switch {
	case lock.Version > lockVersion:
		return nil, fault.Failed("newer_format", "%s was written by a newer zl (format %d)", LockFile, lock.Version).Then("upgrade zl")
	case !file.Has("version") && file.Has("heavyRefreshExecuted"):
		return nil, file.Invalid(nil, "this lock is Zhulong's").Then("zl migrate")
	case lock.Version < lockVersion || err != nil:
		return nil, file.Invalid(nil, "this is not a lock that zl wrote").Then(relock)
	case lock.Snapshot.wholeHash() != lock.SnapshotHash:
		return nil, file.Invalid([]string{"snapshotHash"}, "does not match the snapshot; the lock was edited").Then(relock)
	}
	return &lock, nil
}

// Baseline is the policy that a workflow is held to: the settings and the lock at its start.
type Baseline struct {
	Settings Snapshot  `json:"settings"`
	Lock     *Snapshot `json:"lock,omitempty"`
}

// Drift lists how the present policy departs from the baseline and from either lock.
// A setup, select or report that was added to a check is no departure.
func (b Baseline) Drift(present Baseline) []Difference {
	drift := Drift(b.Settings, present.Settings.WithoutAddedAids(b.Settings))
	if b.Lock != nil && present.Lock == nil {
		drift = append(drift, Difference{Path: "lock", Before: `"` + b.Lock.wholeHash()[:12] + `"`, Loosens: true})
	}
	seen := map[string]bool{}
	for _, d := range drift {
		seen[d.Path] = true
	}
	for _, lock := range []*Snapshot{b.Lock, present.Lock} {
		if lock == nil {
			continue
		}
		for _, d := range Drift(*lock, present.Settings.WithoutAddedAids(*lock)) {
			if !seen[d.Path] {
				seen[d.Path] = true
				d.Path = "locked " + d.Path
				drift = append(drift, d)
			}
		}
	}
	return drift
}
