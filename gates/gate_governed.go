package gates

import (
	"github.com/zl/zl/internal/text"
)

func governedGate() definition {
	return definition{
		id:          "governed",
		purpose:     "A completed workflow accounts for each changed file.",
		level:       warns,
		overRange:   byRangeRule(judgeGoverned),
		lastInRange: true,
	}
}

func judgeGoverned(r *Range) outcome {
	if len(r.Ungoverned) == 0 {
		return found(passed, "a completed workflow accounts for each changed file")
	}
	var findings []Finding
	for _, name := range r.Ungoverned {
		findings = append(findings, Finding{Path: name, Message: "no completed workflow accounts for this change"})
	}
	return found(warning, "no workflow accounts for %s", text.Some(r.Ungoverned)).
		with(findings...).
		then("govern it: " + r.startCommand())
}
