package shortcuts

import (
	"strconv"

	"github.com/zl/zl/internal/text"
)

func loweredCoverageRule() rule {
	return rule{name: "lowered-coverage", remedy: "restore the threshold, and test the new code", inChange: loweredCoverage}
}

var coverageThreshold = text.Pattern(`^((cov-)?fail[_-]under(-lines)?|lines|branches|functions|statements|minimum|total|` +
	`test-coverage-\w+)$`)

func loweredCoverage(s *search) []hit {
	var hits []hit
	for _, c := range s.changedSettings() {
		added := onlyIn(c.after, c.before)
		for _, was := range onlyIn(c.before, c.after) {
			old, err := strconv.ParseFloat(was.value, 64)
			if err != nil || old == 0 || !coverageThreshold().MatchString(was.key) {
				continue
			}
			threshold := "the coverage threshold " + was.key
			now, isStillSet := findSetting(added, was.key)
			present, err := strconv.ParseFloat(now.value, 64)
			switch {
			case !isStillSet && !s.movedElsewhere(c.path, was):
				hits = append(hits, hit{path: c.path, code: was.key, why: threshold + " is gone, so untested code passes"})
			case err == nil && present < old:
				why := threshold + " fell from " + was.value + " to " + now.value + ", so more untested code passes"
				hits = append(hits, hit{path: c.path, line: now.line, why: why})
			}
		}
	}
	return hits
}
