// Package install puts zl into a coding agent and takes it out again, and says whether its hooks are seen to run.
package install

import (
	"context"
	"os"
	"path/filepath"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/runtimepacks"
)

// Options says where a runtime's files go, and how.
type Options struct {
	Runtime runtimepacks.Runtime
	// Dir is where the search for the project begins.
	Dir string
	// User takes the home folder in place of the project.
	User bool
	// Dest is a folder that gets only the skills.
	Dest string
	// DryRun works the changes out and makes none.
	DryRun bool
	// Force replaces skill files that were edited.
	Force bool
}

// Named looks a runtime up by its name or a synonym.
func Named(name string) (runtimepacks.Runtime, error) {
	found, known := runtimepacks.Named(name)
	if !known {
		return found, fault.Usage("unknown runtime %q; %s", name, text.Choices(name, runtimes.Names()))
	}
	return found, nil
}

// Changed is what installing or uninstalling did, or would do.
type Changed struct {
	// Root is the folder that the files are in.
	Root    string
	Changes []runtimepacks.Change
	// Next is what the user must still do, if anything.
	Next string
}

// Install puts zl's skills, hooks, instruction import and MCP entry in.
func Install(ctx context.Context, opts Options) (Changed, error) {
	site, err := findSite(opts)
	if err != nil {
		return Changed{}, err
	}
	if site.Project != nil {
		if _, err := git.Open(ctx, site.Root()); err != nil { // the hooks would have nothing to judge
			return Changed{}, err
		}
	}
	changes, err := site.Install(opts.Runtime, opts.Force)
	if err != nil {
		return Changed{}, err
	}
	bypassLauncher(changes, site)
	changed := Changed{Root: site.Root(), Changes: changes}
	if opts.DryRun {
		return changed, nil
	}
	if err := site.Apply(changes); err != nil {
		return Changed{}, err
	}
	changed.Next = "restart the runtime"
	if site.Project != nil {
		changed.Next = opts.Runtime.TrustStep(homeOrNone(), site.Root())
	}
	return changed, nil
}

// Uninstall takes out what Install put in, and forgets that the runtime's hooks were seen running.
func Uninstall(ctx context.Context, host project.Host, opts Options) (Changed, error) {
	site, err := findSite(opts)
	if err != nil {
		return Changed{}, err
	}
	changes, err := site.Uninstall(opts.Runtime)
	if err != nil {
		return Changed{}, err
	}
	changed := Changed{Root: site.Root(), Changes: changes}
	if opts.DryRun {
		return changed, nil
	}
	if err := site.Apply(changes); err != nil {
		return Changed{}, err
	}
	if p, found := projectAt(ctx, opts.Dir, host); found && site.Dest == "" {
		return changed, consent.ForgetRuntime(ctx, p, opts.Runtime.Name)
	}
	return changed, nil
}

func findSite(opts Options) (runtimepacks.Site, error) {
	switch {
	case opts.Dest != "" && opts.User:
		return runtimepacks.Site{}, fault.Usage("give --dest or --user, not both")
	case opts.Dest != "":
		dest, err := filepath.Abs(opts.Dest)
		return runtimepacks.Site{Dest: dest}, err
	case opts.User:
		home, err := os.UserHomeDir()
		if err != nil {
			return runtimepacks.Site{}, fault.Environment("no_home", "there is no home folder").Then("set HOME")
		}
		return runtimepacks.Site{Home: home}, nil
	}
	store, err := planning.Find(opts.Dir)
	return runtimepacks.Site{Project: store}, err
}

// projectAt opens the project that holds dir, whatever state its settings are in.
// An installation in the home folder may be managed from outside any project.
func projectAt(ctx context.Context, dir string, host project.Host) (p *project.Project, found bool) {
	store, err := planning.Find(dir)
	if err != nil {
		return nil, false
	}
	p, err = project.OpenWithoutSettings(ctx, store, host)
	return p, err == nil
}

func homeOrNone() string {
	home, _ := os.UserHomeDir()
	return home
}
