package toolchain

import "path/filepath"

// turbo stands for the tools that run a script in each package of a workspace, and may replay its log from a cache.
type turbo struct{}

func (turbo) Name() string { return "turbo" }

func (turbo) Conventions() Conventions {
	return Conventions{
		Harness: Paths{Names: []string{"turbo.json", "turbo.jsonc", "nx.json", "lerna.json"}},
	}
}

func (turbo) Prepare(plan *Plan) error {
	if plan.Check.Tests {
		plan.Env = plan.Env.With("TURBO_FORCE", "true").With("NX_SKIP_NX_CACHE", "true")
	}
	return nil
}

// keepOutOfTurboCache keeps a run of some tests from being stored as the result of the whole task.
func keepOutOfTurboCache(plan *Plan, scratch string) {
	plan.Env = plan.Env.With("TURBO_CACHE_DIR", filepath.Join(scratch, "turbo"))
	// Turbo refuses to be told in two ways which caches to use.
	if plan.Env.Get("TURBO_CACHE") == "" && !mentions(plan.Project.Dir, plan.Command, "--cache") {
		plan.Env = plan.Env.With("TURBO_REMOTE_CACHE_READ_ONLY", "true")
	}
}

func (turbo) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsInEachPackage)
}

func runsInEachPackage(step Step) bool {
	return runsProgram(workspaceTools...)(step) || parseScriptCall(step.Args).inPackages
}
