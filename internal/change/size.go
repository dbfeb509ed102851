package change

import (
	"context"
	"path"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// isLarge reports whether the changed lines of code are too many for a fix without a plan.
// Tests, documents and lock files do not count.
func isLarge(ctx context.Context, p *project.Project, changes []git.Change, settings planning.Policy) bool {
	lines := 0
	for _, c := range changes {
		if layout.Test(settings, c.Path) || layout.Prose(settings, c.Path) || isLockFile(c.Path) {
			continue
		}
		lines += max(changedLines(ctx, p, c), 1)
		if lines > settings.Workflow.SmallChangeLines {
			return true
		}
	}
	return false
}

func changedLines(ctx context.Context, p *project.Project, c git.Change) int {
	if edits, compared := p.Repo.Compare(ctx, c); compared {
		return edits.Changed()
	}
	// A text that is too large to compare is measured by what it adds. A binary has no lines.
	added := 0
	if err := p.Repo.AddedLines(ctx, c, func(int, string) { added++ }); err != nil {
		return 0 // the old version is not in this clone
	}
	return added
}

func isLockFile(name string) bool {
	base := path.Base(name)
	return base == "go.sum" || path.Ext(base) == ".lock" || strings.Contains(base, "-lock.")
}
