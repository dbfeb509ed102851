package migrate

import (
	"context"
	"errors"
	"io/fs"

	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

func planLock(_ context.Context, p *project.Project) ([]Step, error) {
	old, err := zhulong.ReadLock(p.Store)
	if err != nil || old == nil {
		return nil, err
	}
	step := Step{Subject: "lock", originals: []string{policy.LockFile}}
	if old.Snapshot == nil {
		step.Detail = "take it away, as it failed and locks nothing"
		step.run = func(_ context.Context, p *project.Project) error { return remove(p, policy.LockFile) }
		return []Step{step}, nil
	}

	locked, err := lockedPolicy(p, old)
	if err != nil {
		return nil, err
	}
	present := policy.NewSnapshot(p.Settings.Policy, p.Rules)
	present.Signers = locked.Signers
	step.Detail = "lock the same values, and with them the checks"
	for _, difference := range policy.Drift(locked, present) {
		step.Detail += "; the settings have drifted from it: " + difference.String()
	}
	step.run = func(_ context.Context, p *project.Project) error {
		locked, err := lockedPolicy(p, old) // the settings have their checks by now
		if err != nil {
			return err
		}
		return p.Store.WriteJSON(policy.LockFile, policy.NewLock(locked, p.Now()))
	}
	return []Step{step}, nil
}

// lockedPolicy is the project's policy with the values that Zhulong had locked.
func lockedPolicy(p *project.Project, old *zhulong.Lock) (policy.Snapshot, error) {
	settings, err := planning.ParseSettings(func(name string) ([]byte, error) {
		data, err := p.Read(name)
		if name != planning.ConfigFile || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
		return old.Config(data)
	})
	if err != nil {
		return policy.Snapshot{}, err
	}
	snapshot := policy.NewSnapshot(settings.Policy, p.Rules)
	snapshot.Signers, err = policy.LoadSigners(p.Read)
	return snapshot, err
}
