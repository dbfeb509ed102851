package evidence

import (
	"maps"
	"slices"
	"strings"

	"github.com/zl/zl/internal/toolchain/report"
)

// maxEarlierLogs bounds how many results of earlier runs are read for more than their record says.
const maxEarlierLogs = 10

// After tells the replays of the check's runs earlier in this work, on other content, oldest first.
// A test that failed in one of them cannot go away unseen, even where no replay is possible.
func (p *Replays) After(earlier []Run) { p.earlier = earlier }

// Outdates reports whether a test has failed in this work since a replay was made, which that replay could not know.
func (p *Replays) Outdates(replay Replay) bool {
	return replay.Kind == OldTests && p.earlierDigest() != "" && replay.Earlier != p.earlierDigest()
}

func (p *Replays) earlierDigest() string {
	ids := map[string]bool{}
	for _, run := range p.earlier {
		for _, failure := range run.Failures {
			ids[failure.ID] = true
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return shortDigest(slices.Sorted(maps.Keys(ids))...)
}

// earlierFailures lists the tests that failed earlier in this work, each as it last failed.
func (p *Replays) earlierFailures() []report.Test {
	var tests []report.Test
	seen := map[string]bool{}
	loaded := 0
	for _, run := range slices.Backward(p.earlier) {
		unseen := slices.DeleteFunc(slices.Clone(run.Failures), func(failure Failure) bool { return seen[failure.ID] })
		reported := map[string]report.Test{}
		if len(unseen) > 0 && loaded < maxEarlierLogs {
			loaded++
			result, _ := p.runner.logs().Load(run.ID) // without it, the record is enough
			for _, test := range result.Failing() {
				reported[test.ID] = test
			}
		}
		for _, failure := range unseen {
			test, found := reported[failure.ID]
			if !found {
				test = recordedTest(failure)
			}
			seen[failure.ID] = true
			tests = append(tests, test)
		}
	}
	return tests
}

// recordedTest finds a test's name in its id, since a record keeps no more.
func recordedTest(failure Failure) report.Test {
	name := failure.ID
	if _, rest, found := strings.Cut(name, "::"); found {
		name = rest
	} else if at := strings.Index(name, ".Test"); at >= 0 {
		name = name[at+1:]
	}
	return report.Test{ID: failure.ID, Name: name, Outcome: report.Failed, File: failure.File, Line: failure.Line}
}
