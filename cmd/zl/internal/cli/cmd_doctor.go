package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/doctor"
)

type doctorOptions struct {
	replay bool
}

func doctorCommand() command {
	var opts doctorOptions
	return command{
		name:    "doctor",
		summary: "Check that this machine and project have what zl needs",
		example: "zl doctor --replay",
		flags: []cli.Flag{
			boolFlag(&opts.replay, "replay", "also try a run and a control replay of each check, and say what is protected"),
		},
		run: with(&opts, runDoctor),
	}
}

func runDoctor(ctx context.Context, in *invocation, opts doctorOptions) error {
	diagnosis := doctor.Examine(ctx, in.dir(), in.host())
	if opts.replay {
		diagnosis.TryReplays(ctx, in.dir(), in.host())
	}
	in.data = diagnosis
	in.say("zl doctor")
	for _, finding := range diagnosis.Checks {
		in.say("%s %s: %s", finding.State, finding.ID, finding.Detail)
	}
	for _, protection := range diagnosis.Protection {
		in.say("%s is protected against: %s", protection.Check, strings.Join(protection.Protected, "; "))
		if len(protection.NotProtected) > 0 {
			in.say("%s is not protected against: %s", protection.Check, strings.Join(protection.NotProtected, "; "))
		}
	}
	if diagnosis.Failure != nil {
		return in.failed(explain(diagnosis.Failure))
	}
	return nil
}
