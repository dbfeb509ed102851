package matrix

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/trace"
)

// reportedTest is a test in a run.
type reportedTest struct {
	proof        trace.Proof
	skippedCases []string
}

// testIndex holds tests that ended alike, under each name by which their source may declare them.
type testIndex map[string][]reportedTest

// interpolation matches the computed part of a JavaScript test's name.
var interpolation = text.Pattern(`\$\{[^}]*\}`)

// readPassedTests reads the runs' reports, from whichever of the folders holds each.
func readPassedTests(runs []evidence.Run, reportDirs []string) testIndex {
	passed := testIndex{}
	for _, run := range runs {
		if run.Problem != "" {
			continue
		}
		for _, dir := range reportDirs {
			runner := evidence.Runner{Dir: dir}
			passed.add(run, runner.PassedIn(run))
		}
	}
	return passed
}

// readFailedTests also counts the runs that did not end well, since a failure in them is no less one.
func readFailedTests(runs []evidence.Run, reportDirs []string) testIndex {
	failed := testIndex{}
	for _, run := range runs {
		for _, dir := range reportDirs {
			runner := evidence.Runner{Dir: dir}
			failed.add(run, runner.FailedIn(run))
		}
	}
	return failed
}

func (tests testIndex) has(link links.Link) bool {
	_, found := tests.proofOf(link)
	return found
}

func (tests testIndex) add(run evidence.Run, reported []evidence.Passed) {
	for _, test := range reported {
		proof := trace.Proof{Test: test.ID, Check: run.Check, Run: run.ID}
		for _, name := range test.Names {
			tests[name] = append(tests[name], reportedTest{proof: proof, skippedCases: test.SkippedCases})
		}
	}
}

// proofOf finds a linked test in the index.
func (tests testIndex) proofOf(link links.Link) (trace.Proof, bool) {
	candidates := tests.named(link.Test)
	isScript := link.Test == link.Path
	if isScript && len(candidates) == 0 {
		// A script that declares no test may still report one under the requirement's id.
		startsWithID := regexp.MustCompile(`(?:^|[^\w-])` + idExpression(link))
		test, found := tests.firstMatching(startsWithID)
		return test.proof, found
	}
	for _, test := range candidates {
		if isDeclaredAt(link, test.proof.Test, len(candidates) == 1) && !skipsRequirement(test, link) {
			return test.proof, true
		}
	}
	return trace.Proof{}, false
}

// named returns the tests that may be the one declared with this name. Tests in different places may share one.
func (tests testIndex) named(declared string) []reportedTest {
	fixedParts := interpolation().Split(declared, -1)
	if len(fixedParts) <= 1 {
		return tests[declared]
	}
	if strings.Join(fixedParts, "") == "" {
		return nil // a name that is wholly computed would fit every test
	}
	for i, part := range fixedParts {
		fixedParts[i] = regexp.QuoteMeta(part)
	}
	fitting, err := regexp.Compile("^" + strings.Join(fixedParts, ".*") + "$")
	if err != nil {
		return nil // the name is not UTF-8, as every reported name is
	}
	test, found := tests.firstMatching(fitting)
	if !found {
		return nil
	}
	return []reportedTest{test}
}

func (tests testIndex) firstMatching(pattern *regexp.Regexp) (reportedTest, bool) {
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		if pattern.MatchString(name) {
			return tests[name][0], true
		}
	}
	return reportedTest{}, false
}

// idExpression matches the short id of a link's requirement, and no longer number that begins the same.
func idExpression(link links.Link) string {
	return regexp.QuoteMeta(path.Base(link.Requirement)) + `(?:\D|$)`
}

// skipsRequirement reports whether the test passed without running the case that names the requirement.
func skipsRequirement(test reportedTest, link links.Link) bool {
	if len(test.skippedCases) == 0 {
		return false
	}
	return slices.ContainsFunc(test.skippedCases, regexp.MustCompile(idExpression(link)).MatchString)
}

// isDeclaredAt reports whether a reported test is the linked one, and not another of the same name.
func isDeclaredAt(link links.Link, reportedID string, isOnlyCandidate bool) bool {
	extension := path.Ext(link.Path)
	if extension == ".go" {
		// A Go test's id is its package's import path, a dot and its name.
		folder := path.Dir(link.Path)
		if folder == "." {
			return strings.HasSuffix(reportedID, "."+link.Test)
		}
		return strings.HasSuffix(reportedID, "/"+path.Base(folder)+"."+link.Test)
	}
	fileStem := strings.TrimSuffix(path.Base(link.Path), extension)
	namesAFile := strings.Contains(reportedID, "::")
	return strings.Contains(reportedID, fileStem) || isOnlyCandidate && !namesAFile
}
