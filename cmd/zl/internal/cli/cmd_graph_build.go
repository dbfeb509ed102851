package cli

import (
	"context"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/refresh"
	"github.com/zl/zl/internal/text"
)

type graphBuildOptions struct {
	run           bool
	updateCommand string
	timeout       milliseconds
	provider      string
}

func graphBuildCommand() command {
	var opts graphBuildOptions
	return command{
		name:    "build",
		summary: "Build the code map, or have Graphify build it",
		about:   "The built-in map needs no setup. With Graphify as the provider, nothing runs without --run.",
		example: "zl graph build",
		flags: []cli.Flag{
			boolFlag(&opts.run, "run", "run Graphify and import graphify-out/"),
			updateCommandFlag(&opts.updateCommand),
			timeoutFlag(&opts.timeout, 10*time.Minute),
			stringFlag(&opts.provider, "provider", "`PROVIDER`: builtin or graphify, in place of the settings'"),
		},
		run: inProjectWith(&opts, runGraphBuild),
	}
}

func updateCommandFlag(into *string) cli.Flag {
	return stringFlag(into, "update-command", "the `COMMAND` that runs Graphify, in place of the settings'")
}

func runGraphBuild(ctx context.Context, in *invocation, p *project.Project, opts graphBuildOptions) error {
	name, err := choose("--provider", opts.provider, codemap.Builtin, codemap.Graphify)
	if err != nil {
		return err
	}
	build, err := refresh.BuildMap(ctx, p, refresh.MapOptions{
		Provider: name,
		Command:  opts.updateCommand,
		Limit:    opts.timeout.duration(),
		Run:      opts.run,
	})
	showMapBuild(in, p, build)
	return err
}

func graphImportCommand() command {
	return command{
		name:    "import",
		summary: "Take the map that Graphify left in graphify-out/",
		about:   "zl takes the map to be of the code as it is now.",
		example: "zl graph import",
		run:     inProject(runGraphImport),
	}
}

func runGraphImport(ctx context.Context, in *invocation, p *project.Project) error {
	build, err := refresh.ImportMap(ctx, p)
	showMapBuild(in, p, build)
	return err
}

func showMapBuild(in *invocation, p *project.Project, build refresh.MapBuild) {
	switch {
	case build.Builtin != nil:
		in.data = build.Builtin
		in.say("backend builtin")
		in.say("read %s", text.Count(build.Builtin.Read, "file"))
		in.bullets(build.Builtin.Lines(listedUnresolved))
		in.wrote(p, build.Files...)
		in.say("status success")
	case build.Graphify != nil:
		showProviderRun(in, build.Graphify.ProviderRun, build.Graphify.Copied...)
		in.wrote(p, build.Files...)
	case build.Handoff != nil:
		showHandoff(in, p, "Graphify", *build.Handoff)
	}
}
