package cli

import (
	"context"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/setup"
	"github.com/zl/zl/planning"
)

func verifyCommand() command {
	return command{
		name:    "verify",
		summary: "Check that the project is set up",
		example: "zl verify",
		run:     inProject(runVerify),
	}
}

func runVerify(ctx context.Context, in *invocation, p *project.Project) error {
	result := setup.Verify(ctx, p)
	showPresence(in, result.Presence)
	if len(result.Missing) > 0 {
		return in.failed(fault.Failed("not_initialised", "a file that zl init writes is missing").Then("zl init"))
	}
	if !result.LocalIgnored {
		in.say("warn %s is not ignored", planning.LocalDir)
		return in.failed(fault.Failed("not_ignored", "git does not ignore %s", planning.LocalDir).
			Then("add /local/ to %s/.gitignore", planning.Dir))
	}
	in.say("ok settings")
	if result.OwnsConfig {
		in.say("ok %s json", planning.ConfigFile)
	}
	return nil
}

func showPresence(in *invocation, presence setup.Presence) {
	in.data = presence
	for _, name := range presence.Files {
		if slices.Contains(presence.Missing, name) {
			in.say("missing %s", name)
		} else {
			in.say("ok %s", name)
		}
	}
}
