package gates

import (
	"github.com/zl/zl/internal/text"
)

func writebackGate() definition {
	return definition{
		id:      "writeback",
		purpose: "The workflow's issue file carries its result.",
		rule:    judgeWriteback,
		level:   blocks,
		urgency: urgencyWriteback,
	}
}

func judgeWriteback(f *Facts) outcome {
	targets := text.Some(f.Workflow.Targets())
	if len(f.UnwrittenFiles) > 0 || len(f.Workflow.Records) == 0 {
		return found(failed, "the result is not in %s", targets).then(runCheck)
	}
	return found(passed, "%s", targets)
}
