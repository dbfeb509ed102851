package govern

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/trace"
)

// Policy is a standing requirement on the project.
type Policy struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Command     string `json:"command"`

	judge func(context.Context, *Project) (gates.Gate, error)
}

// Policies lists the built-in policies.
func Policies() []Policy {
	return []Policy{
		{"privacy.local_only", "Nothing leaves the machine without leave", "No provider is set up to reach an outside endpoint, unless the settings allow it.", "zl privacy audit", failsOn(checkPrivacy)},
		{"evidence.citations", "Citations still hold", "Cited text still says what it said.", "zl citation-audit", failsOn(checkCitations)},
		{"evidence.rag_goldens", "Golden questions are answered", "Known questions find their known answers.", "zl rag golden-run", failsOn(checkGoldens)},
		{"trace.matrix", "Requirements are traced", "No requirement is suspect and no link is orphaned. When strict, each leads to a passing test.", "zl trace audit", failsOn(checkTrace)},
		{"graph.freshness", "The code map is current", "The code map matches the content of the source files. A stale one blocks only when strict.", "zl refresh run --graph", judgeGraph},
		{"freshness.preflight", "Indexes are current", "No index is behind the files it was made from. A stale one blocks only when strict.", "zl refresh plan", judgePreflight},
		{"license.no_restricted", "No dependency has a restricted licence", "Every dependency on disk has a licence that the project can use.", "zl license audit", failsOn(checkLicenses)},
	}
}

// failsOn makes a judge of a check that returns what breaks the policy, or "".
func failsOn(check func(context.Context, *Project) (string, error)) func(context.Context, *Project) (gates.Gate, error) {
	return func(ctx context.Context, p *Project) (gates.Gate, error) {
		problem, err := check(ctx, p)
		if problem == "" {
			return gates.Gate{State: gates.Pass}, err
		}
		return gates.Gate{State: gates.Fail, Blocking: true, Detail: problem}, err
	}
}

func judgeGraph(ctx context.Context, p *Project) (gates.Gate, error) {
	f, err := p.GraphFreshness(ctx)
	return p.worstOf(f), err
}

func judgePreflight(ctx context.Context, p *Project) (gates.Gate, error) {
	all, err := p.Preflight(ctx)
	return p.worstOf(all...), err
}

func (p *Project) worstOf(all ...Freshness) gates.Gate {
	worst := gates.Gate{State: gates.Pass}
	for _, f := range all {
		if f.OK() || worst.Blocking {
			continue
		}
		worst = gates.Gate{State: gates.Risk, Blocking: p.Severity(f) == "FAIL", Detail: f.Kind + " " + f.Status + ": " + f.Detail}
		if f.Status == StaleRelated {
			worst.State = gates.Stale
		} else if worst.Blocking {
			worst.State = gates.Fail
		}
	}
	return worst
}

func checkPrivacy(_ context.Context, p *Project) (string, error) {
	leaks, err := p.AuditPrivacy()
	if len(leaks) == 0 {
		return "", err
	}
	return fmt.Sprintf("%s:%d %s", leaks[0].Path, leaks[0].Line, leaks[0].Message), err
}

func checkCitations(ctx context.Context, p *Project) (string, error) {
	standings, err := p.AuditCitations(ctx, false)
	var stale []string
	for _, s := range standings {
		if s.Problem != "" {
			stale = append(stale, s.String()+" "+s.Problem)
		}
	}
	return text.Some(stale), err
}

func checkGoldens(ctx context.Context, p *Project) (string, error) {
	results, err := p.RunGoldens(ctx)
	var missed []string
	for _, r := range results {
		if r.Rank == 0 {
			missed = append(missed, r.ID+" "+r.Problem)
		}
	}
	return text.Some(missed), err
}

func checkTrace(ctx context.Context, p *Project) (string, error) {
	matrix, err := p.Trace(ctx, nil)
	if p.IsStrict() {
		return text.Some(matrix.Gaps(trace.Suspect, trace.Uncovered, trace.Unverified)), err
	}
	return text.Some(matrix.Gaps(trace.Suspect)), err // a requirement that is not built yet is no fault
}

func checkLicenses(ctx context.Context, p *Project) (string, error) {
	packages, err := p.AuditLicenses(ctx)
	var restricted []string
	for _, l := range packages {
		if l.Class == "restricted" {
			restricted = append(restricted, l.Name+" ("+l.License+")")
		}
	}
	return text.Some(restricted), err
}

// CheckPolicies gives each policy its state.
func (p *Project) CheckPolicies(ctx context.Context) (gates.Verdict, error) {
	var states gates.Verdict
	for _, standing := range Policies() {
		state, err := standing.judge(ctx, p)
		if err != nil {
			return nil, err
		}
		state.ID, state.Detail, state.Findings = standing.ID, text.Line(cmp.Or(state.Detail, standing.Title)), []gates.Finding{}
		if state.State != gates.Pass {
			state.Next = standing.Command
		}
		states = append(states, state)
	}
	return states, nil
}

// AuditPrivacy audits the providers. The strict flag also asks for the offline lock.
func (p *Project) AuditPrivacy() ([]policy.Leak, error) {
	leaks, err := policy.AuditPrivacy(p.Settings, p.Read)
	if p.Strict && !p.Settings.Policy.Privacy.OfflineLock {
		leaks = append(leaks, policy.Leak{Path: p.Settings.ProviderFile, Line: 1, Message: "the offline lock is off; zl privacy offline-lock turns it on"})
	}
	return leaks, err
}

// AuditLicenses judges the dependencies on disk.
func (p *Project) AuditLicenses(ctx context.Context) ([]policy.Licensed, error) {
	worktree, err := p.Scan(ctx)
	if err != nil {
		return nil, err
	}
	return policy.AuditLicenses(p.Store.Root(), worktree.Files.Paths(), p.Settings.Policy)
}

// SetOfflineLock turns the offline lock on, or, with the user's consent, off.
func (p *Project) SetOfflineLock(ctx context.Context, on bool, word Word) (err error) {
	if !on {
		if _, err := p.consent(word, subject{act: "lift the offline lock"}); err != nil {
			return err
		}
	}
	if err := p.locked(ctx, func() error { return p.Store.SetOfflineLock(on) }); err != nil {
		return err
	}
	p.Settings, err = p.Store.Settings()
	return err
}

func (p *Project) snapshot(ctx context.Context) (policy.Snapshot, error) {
	worktree, err := p.Scan(ctx)
	snapshot := policy.NewSnapshot(p.PresentSettings(worktree.Files), p.Rules)
	snapshot.Signers = policy.ReadSigners(p.Read)
	return snapshot, err
}

// PolicyAndLock returns the present policy, and the lock if there is one.
func (p *Project) PolicyAndLock(ctx context.Context) (policy.Snapshot, *policy.Lock, error) {
	lock, err := policy.ReadLock(p.Read)
	if err != nil {
		return policy.Snapshot{}, nil, err
	}
	snapshot, err := p.snapshot(ctx)
	return snapshot, lock, err
}

// LockPolicy pins the present policy, unless the privacy audit finds leaks.
func (p *Project) LockPolicy(ctx context.Context, word Word) (lock policy.Lock, leaks []policy.Leak, err error) {
	if p.AwaitsMigration() {
		return lock, nil, zhulong.Refusal()
	}
	if leaks, err = p.AuditPrivacy(); err != nil || len(leaks) > 0 {
		return lock, leaks, err
	}
	snapshot, err := p.snapshot(ctx)
	if err != nil {
		return lock, nil, err
	}
	lock = policy.NewLock(snapshot, now())
	if word.Sign != nil {
		if lock.Signature, err = sign(word, lock.Statement()); err != nil {
			return lock, nil, err
		}
	} else if old, _ := policy.ReadLock(p.Read); old != nil && old.SnapshotHash == lock.SnapshotHash {
		return *old, nil, nil
	}
	return lock, nil, p.locked(ctx, func() error { return p.Store.WriteJSON(policy.LockFile, lock) })
}
