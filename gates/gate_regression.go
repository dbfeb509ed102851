package gates

import (
	"github.com/zl/zl/evidence"
	"github.com/zl/zl/workflow"
)

func regressionGate() definition {
	return definition{
		id:            "regression",
		purpose:       "Some test fails on the old code and passes on the new.",
		rule:          judgeRegression,
		appliesToBare: always,
		level:         warns,
		waivable:      true,
		overRange:     regressionOverRange,
		taintsRange:   true,
	}
}

func judgeRegression(f *Facts) outcome {
	if f.Intent != workflow.Fix {
		return notJudged("not required")
	}
	problem := "no test fails on the old code and passes on the new"
	work := "add a test that fails without the fix, then: zl check"
	for _, c := range f.Checks {
		replay, replayed := c.Replays[evidence.NewTests]
		switch {
		case !c.Due || !c.HasTests:
		case len(replay.Failures) > 0 && replay.Failures[0].ID == c.Name:
			return found(passed, "the check %s fails on the old code and passes on the new%s", c.Name, byExitCode)
		case len(replay.Failures) > 0:
			return found(passed, "%s fails on the old code and passes on the new", replay.Failures[0].ID)
		case !replayed:
			problem = "the new tests have not been replayed on the old code"
			work = "zl check"
		case replay.Inconclusive != "":
			problem = "inconclusive: " + replay.Inconclusive
		}
	}
	return found(warning, "%s", problem).
		with(Finding{Message: problem, Key: "no regression test"}).
		then(work).
		orConsent(waiveCommand("regression"))
}

func regressionOverRange(d definition, r *Range) Gate {
	if r.Rerun && r.Whole.Intent == workflow.Fix {
		return onFreshReplays(d, r)
	}
	return asRecorded(d, r)
}
