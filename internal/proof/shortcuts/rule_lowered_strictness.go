package shortcuts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

func loweredStrictnessRule() rule {
	return rule{name: "lowered-strictness", remedy: "restore the setting, and fix what it objects to", inChange: loweredStrictness}
}

var (
	// A strictness switch asks for more when it is on, and a leniency switch for less.
	strictnessSwitch = text.Pattern(`^(strict\w*|alwaysStrict|no(Implicit|Unused|Unchecked|Fallthrough)\w+|checkJs|` +
		`exactOptionalPropertyTypes|useUnknownInCatchVariables|disallow_\w+|warn_\w+|check_untyped_defs|xfail_strict)$`)
	leniencySwitch = text.Pattern(`^(ignore_errors|ignoreBuildErrors|noCheck|suppress\w+Errors)$`)
	// levels go from strict to lenient.
	levels = [][]string{{"forbid", "deny", "error", "warn", "warning", "allow", "off", "none"}, {"strict", "standard", "basic", "off"}}
)

func loweredStrictness(s *search) []hit {
	var hits []hit
	for _, c := range s.changedSettings() {
		if isCIFile(c.path) {
			continue
		}
		added, removed := onlyIn(c.after, c.before), onlyIn(c.before, c.after)
		for _, now := range added {
			was, _ := findSetting(removed, now.key)
			if c.lowers(was, now) {
				why := now.key + " is now " + now.value + ", so the check finds less than it did"
				hits = append(hits, hit{path: c.path, line: now.line, why: why})
			}
		}
		_, inherits := findSetting(added, "extends")
		for _, was := range removed {
			_, isStillSet := findSetting(c.after, was.key)
			if was.key == "strict" && was.value == "true" && !isStillSet && !inherits && !s.movedElsewhere(c.path, was) {
				hits = append(hits, hit{path: c.path, code: was.key, why: "strict is no longer set, so the check finds less than it did"})
			}
		}
	}
	return hits
}

func (c settingsChange) lowers(was, now setting) bool {
	switch {
	case strictnessSwitch().MatchString(now.key):
		strict, _ := findSetting(c.before, "strict")
		return now.value == "false" && (was.value == "true" || strict.value == "true")
	case leniencySwitch().MatchString(now.key):
		return now.value == "true"
	case now.key == "max-warnings":
		old, err := strconv.Atoi(was.value)
		present, _ := strconv.Atoi(now.value) // what is no number allows no more
		return err == nil && present > old
	}
	for _, scale := range levels {
		from, to := slices.Index(scale, was.value), slices.Index(scale, now.value)
		if from >= 0 && to >= 0 {
			return to > from
		}
	}
	return now.value == "off" && was.key == "" && strings.Contains(c.path, "lint")
}
