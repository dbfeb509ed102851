package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/setup"
)

func aliasCommands() command {
	return command{
		name:    "aliases",
		summary: "Manage the zl-* and zhulong names",
		sub:     []command{aliasesInstallCommand()},
	}
}

func aliasesInstallCommand() command {
	var opts setup.LinkOptions
	return command{
		name:    "install",
		summary: "Link zhulong and every zl-* name to this program",
		example: "zl aliases install --dest ~/.local/bin",
		flags: []cli.Flag{
			stringFlag(&opts.Dir, "dest", "make the links in `DIR`"),
			boolFlag(&opts.Force, "force", "replace what is there under those names"),
		},
		run: with(&opts, runAliasesInstall),
	}
}

func runAliasesInstall(_ context.Context, in *invocation, opts setup.LinkOptions) error {
	if opts.Dir == "" {
		return fault.Usage("say where the links go with --dest DIR")
	}
	opts.Names = []string{"zl", "zhulong"}
	for _, alias := range slices.Sorted(maps.Keys(in.root.routes())) {
		opts.Names = append(opts.Names, "zl-"+alias)
	}
	links, err := setup.LinkProgram(opts)
	in.showWritten("", links)
	return err
}
