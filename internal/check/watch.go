package check

import (
	"context"
	"time"

	"github.com/zl/zl/internal/project"
)

// WaitForChange returns once the content differs from the given fingerprint and has stopped changing.
// It asks git, which alone knows what is ignored, and waits long enough between two questions to leave the machine idle.
func WaitForChange(ctx context.Context, p *project.Project, fingerprint string) error {
	const (
		shortestPause = 300 * time.Millisecond
		idleShare     = 5
	)
	previous := fingerprint
	for {
		began := p.Now()
		worktree, err := p.Scan(ctx)
		if err != nil {
			return err
		}
		present := p.Repo.Fingerprint(worktree.Files)
		if present != fingerprint && present == previous {
			return nil
		}
		previous = present
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(shortestPause, idleShare*p.Now().Sub(began))):
		}
	}
}
