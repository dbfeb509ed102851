package policies

import (
	"context"
	"slices"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/report"
	"github.com/zl/zl/policy"
)

// LockOptions says how the policy is locked.
type LockOptions struct {
	Options
	// Sign gets the user's signature over a statement. It is nil for a lock that is not signed.
	Sign func(statement string) (string, error)
}

// Locked is the hash of the policy that was pinned, or the leaks that kept it from being pinned.
type Locked struct {
	Hash  string
	Leaks []policy.Leak
}

// Lock pins the present policy, unless the privacy audit finds leaks.
func Lock(ctx context.Context, p *project.Project, opts LockOptions) (Locked, error) {
	if p.AwaitsMigration() {
		return Locked{}, zhulong.Refusal()
	}
	leaks, err := provider.AuditPrivacy(p, opts.Strict)
	if err != nil {
		return Locked{}, err
	}
	if len(leaks) > 0 {
		return Locked{Leaks: leaks}, nil
	}
	snapshot, err := presentSnapshot(ctx, p)
	if err != nil {
		return Locked{}, err
	}
	lock := policy.NewLock(snapshot, p.Now())
	locked := Locked{Hash: lock.SnapshotHash}
	if opts.Sign == nil && isLockedAs(p, lock.SnapshotHash) {
		return locked, nil // the earlier lock keeps its date and its signature
	}
	if opts.Sign != nil {
		lock.Signature, err = consent.Sign(consent.Claim{Sign: opts.Sign}, lock.Statement())
		if err != nil {
			return Locked{}, err
		}
	}
	return locked, p.Locked(ctx, func() error { return p.Store.WriteJSON(policy.LockFile, lock) })
}

// isLockedAs is false for a lock that cannot be read, since locking again is how that is mended.
func isLockedAs(p *project.Project, hash string) bool {
	lock, err := policy.ReadLock(p.Read)
	return err == nil && lock != nil && lock.SnapshotHash == hash
}

func presentSnapshot(ctx context.Context, p *project.Project) (policy.Snapshot, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return policy.Snapshot{}, err
	}
	snapshot := policy.NewSnapshot(p.PresentPolicy(worktree.Files), p.Rules)
	snapshot.Signers, err = policy.LoadSigners(p.Read)
	if err != nil {
		return policy.Snapshot{}, err
	}
	return snapshot, nil
}

// LockState says how the settings stand to the lock.
type LockState string

// The states of the lock.
const (
	LockMissing LockState = "missing"
	LockClean   LockState = "clean"
	LockChanged LockState = "changed"
)

// Comparison is how the settings differ from the lock.
type Comparison struct {
	State       LockState
	PresentHash string
	// LockedHash is empty if there is no lock.
	LockedHash  string
	Differences []policy.Difference
}

// Compare compares the settings with the lock, and writes nothing.
func Compare(ctx context.Context, p *project.Project) (Comparison, error) {
	lock, err := policy.ReadLock(p.Read)
	if err != nil {
		return Comparison{}, err
	}
	snapshot, err := presentSnapshot(ctx, p)
	if err != nil {
		return Comparison{}, err
	}
	comparison := Comparison{State: LockMissing, PresentHash: snapshot.Hash()}
	if lock == nil {
		return comparison, nil
	}
	comparison.State = LockClean
	comparison.LockedHash = lock.SnapshotHash
	comparison.Differences = policy.Diff(lock.Snapshot, snapshot)
	if len(comparison.Differences) > 0 {
		comparison.State = LockChanged
	}
	return comparison, nil
}

// Status is CLEAN or CHANGED. Without a lock it is CHANGED.
func (c Comparison) Status() string {
	if c.State == LockClean {
		return "CLEAN"
	}
	return "CHANGED"
}

// Lines describes each difference.
func (c Comparison) Lines() []string {
	var lines []string
	for _, difference := range c.Differences {
		lines = append(lines, difference.String())
	}
	return lines
}

// Failure is nil if the settings are as they were locked.
func (c Comparison) Failure() *fault.Error {
	switch c.State {
	case LockMissing:
		return fault.Failed("lock_missing", "the policy is not locked").Then("zl policy lock")
	case LockChanged:
		return fault.Failed("policy_changed", "the settings differ from the lock").
			Then("undo the change, or have the user run: zl policy lock")
	}
	return nil
}

// Diffed is a comparison with its report.
type Diffed struct {
	Comparison
	Report string
}

// Diff compares the settings with the lock, and writes a report.
func Diff(ctx context.Context, p *project.Project) (Diffed, error) {
	comparison, err := Compare(ctx, p)
	if err != nil {
		return Diffed{}, err
	}
	diffed := Diffed{Comparison: comparison, Report: reportDir + "POLICY_DIFF.md"}
	return diffed, report.Write(p, report.Report{
		File:    diffed.Report,
		Title:   "Policy diff",
		Status:  comparison.Status(),
		Details: comparison.Lines(),
	})
}

// Verified is the policies' states together with the comparison.
type Verified struct {
	Comparison
	States gates.Verdict
	Passed bool
	Report string
}

// Verify checks the policies and the lock, and writes a report.
func Verify(ctx context.Context, p *project.Project, opts Options) (Verified, error) {
	states, err := judgeAll(ctx, p, opts)
	if err != nil {
		return Verified{}, err
	}
	comparison, err := Compare(ctx, p)
	if err != nil {
		return Verified{}, err
	}
	verified := Verified{
		Comparison: comparison,
		States:     states,
		Passed:     comparison.State == LockClean && states.Eligible(),
		Report:     reportDir + "POLICY_VERIFY.md",
	}
	return verified, report.Write(p, report.Report{
		File:    verified.Report,
		Title:   "Policy verification",
		Status:  report.PassOrFail(verified.Passed),
		Details: slices.Concat(comparison.Lines(), stateLines(states)),
	})
}
