package cli

import (
	"context"
	"runtime/debug"

	"github.com/urfave/cli/v3"
)

// tree describes every command, in the order of the help.
func tree() command {
	var opts rootOptions
	return command{
		name:    "zl",
		summary: "Decide whether an agent's work is done, from checks that zl runs itself",
		example: "zl check",
		flags: []cli.Flag{
			&cli.BoolFlag{Destination: &opts.version, Name: "version", Usage: "print zl's version", Local: true},
		},
		run: with(&opts, runRoot),
		sub: []command{
			initCommand(),
			checkCommand(),
			nextCommand(),
			workflowCommands(),
			driveCommand(),
			checkpointCommands(),
			evidenceCommands(),
			contextCommands(),
			cockpitCommands(),
			attestCommand(),
			exportCommands(),
			runtimeCommands(),
			hookCommand(),
			mcpCommand(),
			gitHookCommands(),
			helpCommands(),
			docsCommands(),
			traceCommands(),
			ragCommands(),
			answerCommands(),
			ambiguityCommands(),
			structureCommands(),
			planCommands(),
			taskCommands(),
			memoryCommands(),
			statsCommand(),
			skillsCommands(),
			graphCommands(),
			preflightCommand(),
			refreshCommands(),
			policyCommands(),
			privacyCommands(),
			licenseCommands(),
			codebaseCommands(),
			mapCommand(),
			modeCommands(),
			verifyCommand(),
			doctorCommand(),
			migrateCommand(),
			completionCommand(),
			manualCommand(),
			aliasCommands(),
		},
	}
}

type rootOptions struct {
	version bool
}

type versionData struct {
	Version string `json:"version"`
}

func runRoot(_ context.Context, in *invocation, opts rootOptions) error {
	if !opts.version {
		in.printText(help(in.root, nil))
		return nil
	}
	in.command = "version"
	in.data = versionData{Version: version()}
	in.say("zl %s", version())
	return nil
}

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "0.1.0-dev"
	}
	return info.Main.Version
}
