package cli

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
)

func runtimeCommands() command {
	flags := func(more ...cli.Flag) []cli.Flag {
		return append([]cli.Flag{str("runtime", "`NAME`: claude-code, codex (the default), github-copilot or gemini-cli"),
			toggle("user", "use the home folder, not the project"), str("dest", "put only the skills, or Copilot's prompt files, in `DIR`")}, more...)
	}
	dryRun := func() cli.Flag { return toggle("dry-run", "show the changes as a diff, and make none") }
	return command{name: "runtime", summary: "Put zl's skills, hooks and MCP server into a coding agent", sub: []command{
		{name: "install", summary: "Install the skills, hooks, instruction import and MCP entry", about: "Other settings, their comments and their order stay as they are.",
			example: "zl runtime install --runtime claude-code", flags: flags(dryRun(), toggle("force", "replace skill files that were edited")), run: atSite(install)},
		{name: "status", summary: "Say what is installed, and whether the hooks have been seen running", example: "zl runtime status --runtime codex", flags: flags(), run: atSite(runtimeStatus)},
		{name: "uninstall", summary: "Take out what install put in", example: "zl runtime uninstall --runtime gemini-cli", flags: flags(dryRun()), run: atSite(uninstall)},
	}}
}

func namedRuntime(name string) (runtimepacks.Runtime, error) {
	r, known := runtimepacks.Named(name)
	if known {
		return r, nil
	}
	var names []string
	for _, r := range runtimepacks.Runtimes() {
		names = append(names, r.Name)
	}
	return r, fault.Usage("unknown runtime %q; %s", name, text.Choices(name, names))
}

func atSite(run func(*invocation, runtimepacks.Runtime, runtimepacks.Site) error) func(*invocation) error {
	return func(in *invocation) error {
		r, err := namedRuntime(cmp.Or(in.flags.String("runtime"), "codex"))
		var site runtimepacks.Site
		switch dest := in.flags.String("dest"); {
		case err != nil:
		case dest != "" && in.flags.Bool("user"):
			err = fault.Usage("give --dest or --user, not both")
		case dest != "":
			site.Dest, err = filepath.Abs(dest)
		case in.flags.Bool("user"):
			if site.Home, err = os.UserHomeDir(); err != nil {
				err = fault.Environment("no_home", "there is no home folder").Then("set HOME")
			}
		default:
			if site.Project, err = planning.Find(in.dir()); err == nil && !site.Project.Exists(planning.ManifestFile) && in.command == "runtime install" {
				err = fault.Failed("not_initialised", "%s is not set up, so the hooks would have nothing to do", site.Root()).Then("zl init")
			}
		}
		if err != nil {
			return err
		}
		in.say("runtime %s", r.Name)
		in.say("source built-in")
		in.say("dest %s", site.Root())
		return run(in, r, site)
	}
}

func (in *invocation) applyChanges(site runtimepacks.Site, changes []runtimepacks.Change, err error) error {
	dry := in.flags.Bool("dry-run")
	if err == nil && !dry {
		err = site.Apply(changes)
	}
	if err != nil {
		return err
	}
	files := []planning.Written{}
	for _, c := range changes {
		action := "write"
		switch {
		case c.Kept:
			action = "skip edited"
		case c.Before == c.After:
			action = "skip"
		case c.After == "":
			action = "remove"
		}
		if dry && c.Before != c.After {
			action = "would-" + action
		}
		if c.Before+c.After != "" {
			files = append(files, planning.Written{Action: action, Path: c.Path})
			in.say("%s %s", action, c.Path)
		}
		if dry && c.Before != c.After {
			in.quote(text.Compare(c.Before, c.After).Unified(), 200)
		}
	}
	in.data = struct {
		Files []planning.Written `json:"files"`
	}{files}
	return nil
}

func install(in *invocation, r runtimepacks.Runtime, site runtimepacks.Site) error {
	changes, err := site.Install(r, in.flags.Bool("force"))
	if err := in.applyChanges(site, changes, err); err != nil || in.flags.Bool("dry-run") {
		return err
	}
	if home, _ := os.UserHomeDir(); site.Project != nil {
		in.say("next: %s", r.TrustStep(home, site.Root()))
	} else {
		in.say("next: restart the runtime")
	}
	return nil
}

func uninstall(in *invocation, r runtimepacks.Runtime, site runtimepacks.Site) error {
	changes, err := site.Uninstall(r)
	if err := in.applyChanges(site, changes, err); err != nil || in.flags.Bool("dry-run") || site.Dest != "" {
		return err
	}
	if p, _ := govern.Open(in.ctx, in.dir()); p != nil {
		return p.ForgetRuntime(in.ctx, r.Name)
	}
	return nil
}

// hookState tells hooks that are installed from hooks that run.
func hookState(p *govern.Project, r runtimepacks.Runtime) (running bool, detail string) {
	conversation, _ := p.Conversation() // unreadable is as good as never seen
	if at, seen := conversation.Seen[r.Name]; seen {
		return true, "hooks last seen running at " + at.Format(time.RFC3339)
	}
	home, _ := os.UserHomeDir()
	return false, "hooks installed, but never seen running; " + r.TrustStep(home, p.Store.Root())
}

func runtimeStatus(in *invocation, r runtimepacks.Runtime, site runtimepacks.Site) error {
	status := struct {
		Installed map[string]bool `json:"installed"`
		Running   bool            `json:"running"`
	}{Installed: site.Installed(r)}
	for _, name := range slices.Sorted(maps.Keys(status.Installed)) {
		if status.Installed[name] {
			in.say("ok %s %s", name, map[bool]string{true: "rendered", false: "installed"}[strings.HasPrefix(name, "zl-")])
		} else {
			in.say("missing %s", name)
		}
	}
	if p, _ := govern.Open(in.ctx, in.dir()); p != nil && status.Installed["hooks"] {
		var detail string
		status.Running, detail = hookState(p, r)
		in.say("%s", detail)
	}
	in.data = status
	return nil
}
