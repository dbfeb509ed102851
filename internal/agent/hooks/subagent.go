package hooks

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/runtimepacks"
)

// forSubagent words what binds a subagent, which starts without its parent's context. It is empty if nothing does.
func forSubagent(p *project.Project, call runtimepacks.Call) (string, error) {
	lines := briefing.BlockingRules(p)
	limits, err := consent.ReadLimits(p, "")
	limits = limits.For(p, call.Session)
	if limits.WorkflowActive() {
		bounds := limits.Workflow.Bounds(limits.Named)
		switch allowed := slices.Concat(bounds.Allow, bounds.Contract); {
		case bounds.NoChange || bounds.DocumentsOnly:
			lines = append(lines, "Change no code: this work is "+bounds.Work+".")
		case len(allowed) > 0:
			lines = append(lines, "Change only these paths: "+strings.Join(allowed, ", "))
		}
	}
	if len(lines) == 0 {
		return "", err
	}
	return "These rules are enforced here:\n- " + strings.Join(lines, "\n- "), err
}
