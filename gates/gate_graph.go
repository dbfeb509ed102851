package gates

import (
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

func graphGate() definition {
	return definition{
		id:      "graph",
		purpose: "The change's impact is on record, from a current code map.",
		rule:    judgeGraph,
		level:   warns,
	}
}

func judgeGraph(f *Facts) outcome {
	impact := f.Workflow.Impact
	switch {
	case f.SourceDigest == "":
		return found(passed, "no source has changed")
	case impact == nil:
		return found(warning, "the change's impact is not on record").then(runCheck)
	case impact.Change != f.SourceDigest:
		o := found(warning, "the impact on record is that of an earlier change").then(runCheck)
		o.stale = true
		return o
	case len(impact.Unmapped) > 0:
		return found(remark, "%s; not checked: what depends on %s", workflow.Describe(impact), text.Some(impact.Unmapped))
	}
	return found(passed, "%s", workflow.Describe(impact))
}
