package install

import (
	"context"
	"slices"
	"time"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/runtimepacks"
)

const hooksPart = "hooks"

// Installation says which parts of zl a runtime has.
type Installation struct {
	// Installed has an entry for each skill, and for hooks, mcp and instructions.
	Installed map[string]bool `json:"installed"`
	Running   bool            `json:"running"`

	Root string `json:"-"`
	// HookDetail is empty unless the hooks are installed and there is a project.
	HookDetail string `json:"-"`
}

// Status says what is installed, and whether the hooks have been seen running.
func Status(ctx context.Context, host project.Host, opts Options) (Installation, error) {
	site, err := findSite(opts)
	if err != nil {
		return Installation{}, err
	}
	status := Installation{Installed: site.Installed(opts.Runtime), Root: site.Root()}
	if p, found := projectAt(ctx, opts.Dir, host); found && status.Installed[hooksPart] {
		status.Running, status.HookDetail = HookState(p, opts.Runtime)
	}
	return status, nil
}

// HasHooks reports whether a runtime has zl's hooks, in the project or in the home folder.
func HasHooks(p *project.Project, r runtimepacks.Runtime) bool {
	inProject := runtimepacks.Site{Project: p.Store}
	if inProject.Installed(r)[hooksPart] {
		return true
	}
	atHome := runtimepacks.Site{Home: homeOrNone()}
	return atHome.Home != "" && atHome.Installed(r)[hooksPart]
}

// HookState tells hooks that are installed from hooks that run.
func HookState(p *project.Project, r runtimepacks.Runtime) (running bool, detail string) {
	conversation, _ := consent.ReadConversation(p) // one that cannot be read shows no hook running
	if at, seen := conversation.Seen[r.Name]; seen {
		return true, "hooks last seen running at " + at.Format(time.RFC3339)
	}
	return false, "hooks installed, but never seen running; " + r.TrustStep(homeOrNone(), p.Root())
}

// LacksHooks reports whether a runtime that has no hooks here is set up for zl in another way, so that they were lost or left out.
func LacksHooks(p *project.Project, r runtimepacks.Runtime) bool {
	site := runtimepacks.Site{Project: p.Store}
	if !site.Installed(r)["mcp"] {
		return false
	}
	// Two runtimes may share the MCP file. It then speaks for the one that has hooks, or else for the first.
	own, _ := runtimes.Named(r.Name)
	sharing := slices.DeleteFunc(runtimes.All(), func(other runtimes.Runtime) bool { return other.Project.MCP != own.Project.MCP })
	hasHooks := func(other runtimes.Runtime) bool { return HasHooks(p, runtimepacks.Runtime{Name: other.Name}) }
	return sharing[0].Name == r.Name && !slices.ContainsFunc(sharing, hasHooks)
}
