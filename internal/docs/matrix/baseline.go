package matrix

import (
	"cmp"
	"slices"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// BaselineFile holds the gaps that the project has accepted for now. It is committed.
const BaselineFile = planning.Dir + "/trace-baseline.json"

// Baseline is BaselineFile. Its gaps have no places, so that text can move.
type Baseline struct {
	Version int   `json:"version"`
	Gaps    []Gap `json:"gaps"`
}

// ReadBaseline returns the project's baseline, and reports whether it has one.
func ReadBaseline(p *project.Project) (baseline Baseline, found bool, err error) {
	found, err = readOptional(p, BaselineFile, "trace-baseline", &baseline)
	return baseline, found, err
}

// Accepts reports whether a gap was there already, in a requirement with the same text.
func (b Baseline) Accepts(gap Gap) bool {
	return slices.ContainsFunc(b.Gaps, func(known Gap) bool { return compareGaps(known, gap) == 0 })
}

// SaveBaseline accepts these gaps, and no others.
func SaveBaseline(p *project.Project, gaps []Gap) (Baseline, error) {
	baseline := Baseline{Version: formatVersion, Gaps: []Gap{}}
	for _, gap := range gaps {
		gap.Places = nil
		baseline.Gaps = append(baseline.Gaps, gap)
	}
	slices.SortFunc(baseline.Gaps, compareGaps)
	baseline.Gaps = slices.CompactFunc(baseline.Gaps, func(a, b Gap) bool { return compareGaps(a, b) == 0 })
	return baseline, p.Store.WriteJSON(BaselineFile, baseline)
}

func compareGaps(a, b Gap) int {
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Digest, b.Digest))
}
