package observe

import (
	"slices"

	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/toolchain/report"
)

// State is how one test ended in one variant.
type State int

// The states of a test.
const (
	// Unknown is a test that may be missing only because the run was not whole.
	Unknown State = iota
	// Absent is a test that is skipped, or not there.
	Absent
	Passes
	Fails
	Hangs
	// DoesNotBuild is a test that was taken out, or that lies in a file which did not load.
	DoesNotBuild
)

// Ran reports whether the test was started.
func (s State) Ran() bool { return s == Passes || s == Fails || s == Hangs }

// Result is what the runs of one variant showed together.
type Result struct {
	// Last is the last of the runs.
	Last execute.Result
	// Tests holds the first result of each test. A file that did not load is none of them.
	Tests []report.Test
	// Gap says why tests may be missing that are not known one by one.
	Gap      string
	TimedOut bool

	places  *Places
	byID    map[string]int
	unbuilt []testedit.Declared
	hung    []testedit.Declared
	listed  bool
}

// Of returns a single run as a result.
func Of(places *Places, ran execute.Result) *Result {
	r := &Result{places: places}
	r.add(ran)
	return r
}

// Nothing returns the result of a variant that could not be run.
func Nothing(places *Places, reason string) *Result { return &Result{places: places, Gap: reason} }

func (r *Result) add(ran execute.Result) {
	r.Last = ran
	r.listed = r.listed || ran.ListsTests()
	if r.byID == nil {
		r.byID = map[string]int{}
	}
	earlier := len(r.Tests)
	for _, test := range ran.Tests(func(test report.Test) bool { return !isUnloadedFile(test) }) {
		at, seen := r.byID[test.ID]
		switch {
		case !seen:
			r.byID[test.ID] = len(r.Tests)
			r.Tests = append(r.Tests, test)
		case at >= earlier && weight(test) > weight(r.Tests[at]): // two tests of one run share a name
			r.Tests[at] = test
		}
	}
}

func weight(test report.Test) int {
	return slices.Index([]report.Outcome{report.Skipped, report.Passed, report.Failed}, test.Outcome)
}

// ListsTests reports whether the result can be judged test by test, and not just by its exit code.
func (r *Result) ListsTests() bool { return r.listed || len(r.hung) > 0 }

// Get returns the test with an id.
func (r *Result) Get(id string) (report.Test, bool) {
	at, found := r.byID[id]
	if !found {
		return report.Test{}, false
	}
	return r.Tests[at], true
}

// Of lists the results of a declared test and its cases.
func (r *Result) Of(declared testedit.Declared) []report.Test {
	var tests []report.Test
	for _, test := range r.Tests {
		if r.places.Declares(declared, test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// Unfinished lists the tests that were found to hang or not to build, and that therefore have no entry in Tests.
func (r *Result) Unfinished() []testedit.Declared { return slices.Concat(r.hung, r.unbuilt) }

// State tells how a test ended.
func (r *Result) State(test report.Test) State {
	found, reported := r.Get(test.ID)
	declares := func(d testedit.Declared) bool { return r.places.Declares(d, test) }
	switch {
	case reported && found.Hung:
		return Hangs
	case reported && found.Outcome == report.Failed:
		return Fails
	case reported && found.Outcome == report.Passed:
		return Passes
	case reported:
		return Absent
	case slices.ContainsFunc(r.hung, declares):
		return Hangs
	case slices.ContainsFunc(r.unbuilt, declares):
		return DoesNotBuild
	case r.Gap != "":
		return Unknown
	case r.places.IsSuite(test) && r.RanIn(r.places.FilesOf(test)[0]):
		return Passes
	}
	return Absent
}

// RanIn reports whether any test ran that the file may declare.
func (r *Result) RanIn(file string) bool {
	return slices.ContainsFunc(r.Tests, func(test report.Test) bool {
		return test.Outcome != report.Skipped && slices.Contains(r.places.FilesOf(test), file)
	})
}

// Lists reports whether the result has any test that the file may declare, be it skipped.
func (r *Result) Lists(file string) bool {
	return slices.ContainsFunc(r.Tests, func(test report.Test) bool { return slices.Contains(r.places.FilesOf(test), file) })
}

// Hung lists the tests that were found to hang by running them alone.
func (r *Result) Hung() []testedit.Declared { return r.hung }

// Overall tells how the run ended as a whole, for a check that has no report.
func (r *Result) Overall() State {
	switch {
	case r.TimedOut:
		return Hangs
	case r.Gap != "":
		return Unknown
	case r.Last.ExitCode != 0:
		return Fails
	}
	return Passes
}
