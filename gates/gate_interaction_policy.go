package gates

import (
	"strings"

	"github.com/zl/zl/planning"
)

func interactionPolicyGate() definition {
	return definition{
		id:      "interaction-policy",
		purpose: "The settings agree about how much an agent may do unasked.",
		rule:    judgeInteractionPolicy,
		level:   blocks,
	}
}

func judgeInteractionPolicy(f *Facts) outcome {
	if len(f.Contradictions) > 0 {
		return found(failed, "%s", strings.Join(f.Contradictions, "; ")).
			then("make the workflow settings in " + planning.ManifestFile + " and " + planning.ConfigFile + " agree")
	}
	return found(passed, "%s", f.Policy.Workflow.Mode)
}
