package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/setup"
)

func modeCommands() command {
	return command{
		name:    "mode",
		summary: "Show or change how strict zl is",
		sub:     []command{modeStatusCommand(), modeSetCommand()},
	}
}

func modeStatusCommand() command {
	return command{
		name:    "status",
		summary: "Show the mode",
		example: "zl mode status",
		run:     inProject(runModeStatus),
	}
}

func runModeStatus(_ context.Context, in *invocation, p *project.Project) error {
	showMode(in, setup.ModeOf(p))
	return nil
}

type modeSetOptions struct {
	profile string
}

func modeSetCommand() command {
	var opts modeSetOptions
	return command{
		name:    "set",
		summary: "Change the mode",
		about:   "MODE is docs-reference, docs-strict or default-local-rag. A change during a workflow fails its policy gate.",
		args:    "MODE",
		example: "zl mode set docs-strict",
		flags:   []cli.Flag{stringFlag(&opts.profile, "profile", "the `MODE`")},
		run:     inProjectWith(&opts, runModeSet),
	}
}

func runModeSet(_ context.Context, in *invocation, p *project.Project, opts modeSetOptions) error {
	name, err := require("mode", cmp.Or(in.words(), opts.profile), setup.ModeNames()...)
	if err != nil {
		return err
	}
	mode, err := setup.SetMode(p, name)
	if err != nil {
		return err
	}
	in.say("mode %s", mode.Profile)
	showMode(in, mode)
	return nil
}

func showMode(in *invocation, mode setup.Mode) {
	in.data = mode
	in.say("Document policy: %s", mode.DocumentPolicy)
	in.say("RAG backend: %s", mode.RAGBackend)
	in.say("RAG required: %s", yesOrNo(mode.RAGRequired))
	in.say("Graph required: %s", yesOrNo(mode.GraphRequired))
	in.say("Strict blocking: %s", yesOrNo(mode.Strict))
	in.say("Strict: %s", yesOrNo(mode.Strict))
	in.say("Internal profile: %s", mode.Profile)
	in.say("Label: docs-%s", mode.DocumentPolicy)
	if mode.Strict {
		in.say("Description: warnings block")
	} else {
		in.say("Description: risks are warnings")
	}
	in.say("Heavy refresh executed: no")
}
