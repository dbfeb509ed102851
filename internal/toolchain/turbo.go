package toolchain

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

func (turbo) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsInEachPackage)
}

func runsInEachPackage(step Step) bool {
	return runsProgram(workspaceTools...)(step) || parseScriptCall(step.Args).inPackages
}
