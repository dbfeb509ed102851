package change

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
	"github.com/zl/zl/workflow"
)

// largestGenerated is far above anything that zl writes into a file.
const largestGenerated = 8 << 20

// isGenerated reports whether a change is zl's own doing. The manifest counts as
// such, since the policy gate answers for it. What cannot be read is the user's work.
func isGenerated(ctx context.Context, p *project.Project, c git.Change) bool {
	if c.Path == planning.ManifestFile {
		return true
	}
	readable := true
	sides := func() (before, after []byte) {
		before, after, err := p.Repo.Sides(ctx, c, largestGenerated)
		readable = err == nil
		return before, after
	}
	if runtimepacks.Generated(c.Path, sides) {
		return readable
	}
	if !strings.EqualFold(path.Ext(c.Path), ".md") {
		return false
	}

	before, after := sides()
	if !readable {
		return false
	}
	if slices.Contains(runtimes.InstructionFiles(), c.Path) {
		before = []byte(managed.Markdown.Outside(before))
		after = []byte(managed.Markdown.Outside(after))
	} else if !workflow.HasWriteback(after) {
		return false
	}
	return workflow.OutsideWritebacks(before) == workflow.OutsideWritebacks(after)
}
