package gates

import (
	"maps"
	"slices"

	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/text"
)

const mutationID = "mutation"

func mutationGate() definition {
	return definition{
		id:            mutationID,
		purpose:       "The tests notice small faults in the changed lines.",
		rule:          judgeMutation,
		appliesToBare: always,
		appliesIf:     func(f *Facts) bool { return f.WantsMutants || f.Mutation != nil },
		waivable:      true,
		overRange:     onChangeOrAsRecorded(func(f *Facts) bool { return f.Mutation != nil }),
	}
}

func judgeMutation(f *Facts) outcome {
	m := f.Mutation
	switch {
	case !f.HasNewCode:
		return found(passed, "no code changed")
	case m == nil:
		return f.unproven(mutationID, "mutants are tried once the tests pass").then(runCheck)
	}
	noticed := "the tests notice " + text.Count(m.Killed, "mutant")
	if m.Unbuilt > 0 {
		noticed += "; " + text.Count(m.Unbuilt, "other") + " did not build"
	}
	switch {
	case len(m.Survivors) > 0:
		findings := survivorFindings(m.Survivors)
		return found(warning, "%s%s", summarise(findings), prefixed("; ", unreached(m))).
			with(findings...).
			then("add an assertion that fails for each of these changes, then: zl check --mutate").
			orConsent(waiveCommand(mutationID))
	case len(m.Unreached) > 0:
		return found(warning, "%s; %s", noticed, unreached(m)).
			with(Finding{Message: unreached(m), Key: "not tried"}).
			then("zl check --mutate").
			orConsent(waiveCommand(mutationID))
	case m.Killed == 0 && m.Unbuilt > 0:
		return f.unproven(mutationID, "none of the mutants built").askUser(waiveCommand(mutationID))
	case m.Killed == 0:
		return found(passed, "there is nothing to mutate in the changed lines that the tests run")
	}
	return found(passed, "%s", noticed)
}

func survivorFindings(survivors []proof.Survivor) []Finding {
	var findings []Finding
	for _, survivor := range survivors {
		finding := Finding{Path: survivor.Path, Line: survivor.Line, Message: "no test notices if " + survivor.Change, Diff: survivor.Diff}
		finding.Key = finding.Place() + ": " + survivor.Change
		findings = append(findings, finding)
	}
	return findings
}

func unreached(m *proof.Mutation) string {
	var places []string
	for _, name := range slices.Sorted(maps.Keys(m.Unreached)) {
		places = append(places, name+":"+m.Unreached[name].String())
	}
	if len(places) == 0 {
		return ""
	}
	return "the mutants of " + text.Some(places) + " were not tried, as " + m.Reason
}
