package cli

import (
	"context"

	"github.com/zl/zl/internal/doctor"
)

func doctorCommand() command {
	return command{
		name:    "doctor",
		summary: "Check that this machine and project have what zl needs",
		example: "zl doctor",
		run:     runDoctor,
	}
}

func runDoctor(ctx context.Context, in *invocation) error {
	diagnosis := doctor.Examine(ctx, in.dir(), in.host())
	in.data = diagnosis
	in.say("zl doctor")
	for _, finding := range diagnosis.Checks {
		in.say("%s %s: %s", finding.State, finding.ID, finding.Detail)
	}
	if diagnosis.Failure != nil {
		return in.failed(explain(diagnosis.Failure))
	}
	return nil
}
