package policy

import (
	"maps"
	"slices"

	"github.com/zl/zl/planning"
)

// A check's setup, select and report are its aids: they help zl to run and read the check, and leave its command as it is.
// Adding one loosens nothing. It could still blind a replay, so the change that adds it is first judged without it.

// noReport is the format by which a check gives up its report.
const noReport = "none"

// addedAids lists the paths, as a Difference has them, of the aids that a check had none of before.
func addedAids(before, after Snapshot) []string {
	var paths []string
	for name, old := range before.Checks {
		check := after.Checks[name]
		prefix := "checks." + name + "."
		if old.Setup == "" && check.Setup != "" {
			paths = append(paths, prefix+"setup")
		}
		if old.Select == "" && check.Select != "" {
			paths = append(paths, prefix+"select")
		}
		if old.Report == (planning.Report{}) && check.Report.Format != "" && check.Report.Format != noReport {
			paths = append(paths, prefix+"report.format", prefix+"report.path")
		}
	}
	return paths
}

// WithoutAddedAids returns s less each setup, select and report that was added to a check since earlier.
func (s Snapshot) WithoutAddedAids(earlier Snapshot) Snapshot {
	added := addedAids(earlier, s)
	s.Checks = maps.Clone(s.Checks)
	for name, check := range s.Checks {
		wasAdded := func(field string) bool { return slices.Contains(added, "checks."+name+"."+field) }
		if wasAdded("setup") {
			check.Setup = ""
		}
		if wasAdded("select") {
			check.Select = ""
		}
		if wasAdded("report.format") {
			check.Report = planning.Report{}
		}
		s.Checks[name] = check
	}
	return s
}
