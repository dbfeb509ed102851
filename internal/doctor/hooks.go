package doctor

import (
	"context"
	"os/exec"
	"strings"

	"github.com/zl/zl/internal/agent/githooks"
	"github.com/zl/zl/internal/agent/install"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/runtimepacks"
)

func (d *Diagnosis) checkHooks(ctx context.Context, p *project.Project) {
	for _, r := range runtimepacks.Runtimes() {
		d.checkRuntime(p, r)
	}
	wasInstalled, missing, err := githooks.Status(ctx, p)
	switch {
	case err != nil:
		d.add("git hooks", Warn, err.Error())
	case !wasInstalled:
	case len(missing) > 0:
		d.add("git hooks", Warn, "git no longer calls zl from the hook "+strings.Join(missing, " or ")+"; run zl git-hooks install")
	default:
		d.add("git hooks", Pass, "git calls zl before a commit and a push")
	}
}

func (d *Diagnosis) checkRuntime(p *project.Project, r runtimepacks.Runtime) {
	if !install.HasHooks(p, r) {
		if install.LacksHooks(p, r) {
			d.add(r.Name, Warn, "zl is set up for it, but its hooks are missing here; run zl runtime install --runtime "+r.Name)
		}
		return
	}
	if _, err := exec.LookPath("zl"); err != nil {
		d.add(r.Name, Warn, "hooks installed, but zl is not on PATH, so they do nothing")
		return
	}
	if running, detail := install.HookState(p, r); running {
		d.add(r.Name, Pass, detail)
	} else {
		d.add(r.Name, Warn, detail)
	}
}
