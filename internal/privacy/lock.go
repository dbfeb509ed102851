package privacy

import (
	"context"

	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
)

// LockOptions turns the offline lock on or, with the user's consent, off.
type LockOptions struct {
	Lift  bool
	Claim consent.Claim
}

// LockResult is the file that holds the lock, and the audit under the new settings.
type LockResult struct {
	Audited
	SettingsFile string
}

// SetOfflineLock writes the lock to the settings, and audits the providers under it.
func SetOfflineLock(ctx context.Context, p *project.Project, opts LockOptions) (LockResult, error) {
	if opts.Lift {
		if _, err := consent.Weigh(p, opts.Claim, consent.Subject{Act: consent.LiftOfflineLock}); err != nil {
			return LockResult{}, err
		}
	}
	if err := p.Locked(ctx, func() error { return p.Store.SetOfflineLock(!opts.Lift) }); err != nil {
		return LockResult{}, err
	}
	p, err := p.Reopen()
	if err != nil {
		return LockResult{}, err
	}
	audited, err := Audit(p, Options{})
	if err != nil {
		return LockResult{}, err
	}
	return LockResult{Audited: audited, SettingsFile: p.Settings.ProviderFile}, nil
}
