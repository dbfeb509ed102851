package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/agent/install"
	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
)

func runtimeCommands() command {
	return command{
		name:    "runtime",
		summary: "Put zl's skills, hooks and MCP server into a coding agent",
		sub:     []command{runtimeInstallCommand(), runtimeStatusCommand(), runtimeUninstallCommand()},
	}
}

type runtimeOptions struct {
	runtime string
	user    bool
	dest    string
	dryRun  bool
	force   bool
}

func (o *runtimeOptions) siteFlags() []cli.Flag {
	return []cli.Flag{
		stringFlag(&o.runtime, "runtime", "`NAME`: "+runtimeChoices()),
		boolFlag(&o.user, "user", "use the home folder, not the project"),
		stringFlag(&o.dest, "dest", "put only the skills, or Copilot's prompt files, in `DIR`"),
	}
}

func (o *runtimeOptions) dryRunFlag() cli.Flag {
	return boolFlag(&o.dryRun, "dry-run", "show the changes as a diff, and make none")
}

func runtimeChoices() string {
	names := runtimes.Names()
	names[slices.Index(names, runtimes.Default)] += " (the default)"
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (o *runtimeOptions) options(in *invocation) (install.Options, error) {
	named, err := install.Named(cmp.Or(o.runtime, runtimes.Default))
	if err != nil {
		return install.Options{}, err
	}
	return install.Options{Runtime: named, Dir: in.dir(), User: o.user, Dest: o.dest, DryRun: o.dryRun, Force: o.force}, nil
}

func runtimeInstallCommand() command {
	var opts runtimeOptions
	return command{
		name:    "install",
		summary: "Install the skills, hooks, instruction import and MCP entry",
		about:   "Other settings, their comments and their order stay as they are.",
		example: "zl runtime install --runtime claude-code",
		flags:   append(opts.siteFlags(), opts.dryRunFlag(), boolFlag(&opts.force, "force", "replace skill files that were edited")),
		run:     with(&opts, runRuntimeInstall),
	}
}

func runRuntimeInstall(ctx context.Context, in *invocation, opts runtimeOptions) error {
	options, err := opts.options(in)
	if err != nil {
		return err
	}
	changed, err := install.Install(ctx, options)
	if err != nil {
		return err
	}
	showRuntimeChanges(in, options, changed)
	return nil
}

func runtimeUninstallCommand() command {
	var opts runtimeOptions
	return command{
		name:    "uninstall",
		summary: "Take out what install put in",
		example: "zl runtime uninstall --runtime gemini-cli",
		flags:   append(opts.siteFlags(), opts.dryRunFlag()),
		run:     with(&opts, runRuntimeUninstall),
	}
}

func runRuntimeUninstall(ctx context.Context, in *invocation, opts runtimeOptions) error {
	options, err := opts.options(in)
	if err != nil {
		return err
	}
	changed, err := install.Uninstall(ctx, in.host(), options)
	if err != nil {
		return err
	}
	showRuntimeChanges(in, options, changed)
	return nil
}

func runtimeStatusCommand() command {
	var opts runtimeOptions
	return command{
		name:    "status",
		summary: "Say what is installed, and whether the hooks have been seen running",
		example: "zl runtime status --runtime codex",
		flags:   opts.siteFlags(),
		run:     with(&opts, runRuntimeStatus),
	}
}

func runRuntimeStatus(ctx context.Context, in *invocation, opts runtimeOptions) error {
	options, err := opts.options(in)
	if err != nil {
		return err
	}
	status, err := install.Status(ctx, in.host(), options)
	if err != nil {
		return err
	}
	in.data = status
	showSite(in, options.Runtime, status.Root)
	for _, part := range slices.Sorted(maps.Keys(status.Installed)) {
		isSkill := strings.HasPrefix(part, "zl-")
		switch {
		case !status.Installed[part]:
			in.say("missing %s", part)
		case isSkill:
			in.say("ok %s rendered", part)
		default:
			in.say("ok %s installed", part)
		}
	}
	if status.HookDetail != "" {
		in.say("%s", status.HookDetail)
	}
	return nil
}

func showSite(in *invocation, r runtimepacks.Runtime, root string) {
	in.say("runtime %s", r.Name)
	in.say("source built-in")
	in.say("dest %s", root)
}

type runtimeFilesData struct {
	Files []planning.Written `json:"files"`
}

func showRuntimeChanges(in *invocation, options install.Options, changed install.Changed) {
	showSite(in, options.Runtime, changed.Root)
	files := []planning.Written{}
	for _, c := range changed.Changes {
		if c.Before == "" && c.After == "" {
			continue
		}
		action := actionOf(c)
		withheld := options.DryRun && c.Before != c.After
		if withheld {
			action = "would-" + action
		}
		files = append(files, planning.Written{Action: action, Path: c.Path})
		in.say("%s %s", action, c.Path)
		if withheld {
			in.quote(text.Compare(c.Before, c.After).Unified(), 200)
		}
	}
	in.data = runtimeFilesData{Files: files}
	if changed.Next != "" {
		in.say("next: %s", changed.Next)
	}
}

func actionOf(c runtimepacks.Change) string {
	switch {
	case c.Kept:
		return "skip edited"
	case c.Before == c.After:
		return "skip"
	case c.After == "":
		return "remove"
	}
	return "write"
}
