package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/export/cockpit"
	"github.com/zl/zl/internal/project"
)

func cockpitCommands() command {
	return command{
		name:        "cockpit",
		summary:     "Show the record as a page",
		usesRecords: true,
		sub:         []command{cockpitBuildCommand()},
	}
}

type cockpitBuildOptions struct {
	cockpit.Options
	open bool
}

func cockpitBuildCommand() command {
	var opts cockpitBuildOptions
	return command{
		name:    "build",
		summary: "Write one HTML page that says whether the work can be merged, and why not",
		about:   "It reads only what exists, and the page makes no request.",
		example: "zl cockpit build --open",
		flags: []cli.Flag{
			boolFlag(&opts.open, "open", "open it in the browser"),
			stringFlag(&opts.Base, "base", "answer for everything since the merge base with `REF`"),
		},
		run: inProjectWith(&opts, runCockpitBuild),
	}
}

func runCockpitBuild(ctx context.Context, in *invocation, p *project.Project, opts cockpitBuildOptions) error {
	built, err := cockpit.Build(ctx, p, opts.Options)
	if err != nil {
		return err
	}
	in.data = built
	if built.Eligible {
		in.say("cockpit build PASS")
	} else {
		in.say("cockpit build WARN")
	}
	in.say(noHeavyRefresh)
	in.say("output %s", built.Output)
	if opts.open {
		return cockpit.Open(p)
	}
	return nil
}
