// Package githooks adds zl to git's pre-commit and pre-push hooks, beside whatever is there, and judges the acts that they announce.
package githooks

import (
	"context"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
)

// Names lists the hooks. Each is "pre-" and the permission that its act needs.
func Names() []string { return []string{"pre-commit", "pre-push"} }

// RunOptions describes a call of a hook.
type RunOptions struct {
	// Hook is one of Names.
	Hook string
	// ByPerson says that a person is at the terminal, who needs no permission.
	ByPerson bool
}

// Run refuses an act that a grant or the intent withholds, and any act while the active workflow fails scope or integrity.
// Unfinished work may be committed and pushed.
func Run(ctx context.Context, p *project.Project, opts RunOptions) error {
	permission := strings.TrimPrefix(opts.Hook, "pre-")
	limits, err := consent.ReadLimits(p, "")
	if err != nil {
		return err
	}
	if denial := limits.Denial(permission); denial != "" && !opts.ByPerson {
		return fault.Failed("permission_denied", "%s", denial).Then("the user can allow it: zl workflow allow %s", permission)
	}
	j, err := judge.Active(ctx, p)
	if err != nil || j == nil {
		return err
	}
	for _, id := range []string{"integrity", "scope"} {
		if gate := j.Verdict.Gate(id); gate.Blocking {
			return fault.Failed("blocked", "%s: %s", gate.ID, gate.Detail).Then("%s", gate.Next)
		}
	}
	return nil
}
