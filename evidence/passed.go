package evidence

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/toolchain/report"
)

// Passed is a test that passed, with each name by which its source may declare it.
type Passed struct {
	ID    string
	Names []string
	// SkippedCases names those of its subtests and parameters that did not run.
	SkippedCases []string
}

// FailedIn is PassedIn for the tests that failed.
func (r *Runner) FailedIn(run Run) (failed []Passed) {
	result, found := r.logs().Load(run.ID)
	if !found {
		return nil
	}
	for _, test := range result.Failing() {
		failed = append(failed, Passed{ID: secret.Mask(test.ID), Names: declaredNames(test)})
	}
	return failed
}

// PassedIn lists the tests that passed in a run, if its report is on this machine.
// A group, or a test with parameters, counts only if none of its cases failed.
func (r *Runner) PassedIn(run Run) (passed []Passed) {
	result, found := r.logs().Load(run.ID)
	if !found {
		return nil
	}
	failed := map[string]bool{}
	for _, test := range result.Failing() {
		for _, name := range declaredNames(test) {
			failed[test.File+name] = true
		}
	}
	skipped := map[string][]string{}
	for _, test := range result.WithOutcome(report.Skipped) {
		id := idWithoutCase(test)
		skipped[id] = append(skipped[id], test.Name)
	}
	for _, test := range result.WithOutcome(report.Passed) {
		passed = append(passed, Passed{
			ID:           secret.Mask(test.ID),
			Names:        slices.DeleteFunc(declaredNames(test), func(name string) bool { return failed[test.File+name] }),
			SkippedCases: skipped[idWithoutCase(test)],
		})
	}
	return passed
}

// declaredNames lists the names of a test's groups, and its own name without parameters.
func declaredNames(test report.Test) []string {
	plain, _, _ := strings.Cut(test.Name, "[")
	names := strings.Split(test.Name, " > ")
	return slices.Compact(append(names, strings.TrimSuffix(plain, "()")))
}

// idWithoutCase returns the id that a test shares with its subtests and parameters.
func idWithoutCase(test report.Test) string {
	start := strings.IndexAny(test.Name, "/[")
	if start < 0 {
		return test.ID
	}
	return strings.TrimSuffix(test.ID, test.Name[start:])
}
