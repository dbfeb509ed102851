package matrix

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/trace"
)

// Feature counts the requirements that belong together.
type Feature struct {
	Name         string `json:"name"`
	Requirements int    `json:"requirements"`
	// States counts those in each state.
	States map[string]int `json:"states"`
}

// Features groups the rows, the largest feature first.
func (m Matrix) Features() []Feature {
	features := []Feature{}
	position := map[string]int{}
	for _, row := range m.Rows {
		name := FeatureOf(row.Requirement)
		if _, isListed := position[name]; !isListed {
			position[name] = len(features)
			features = append(features, Feature{Name: name, States: map[string]int{}})
		}
		feature := &features[position[name]]
		feature.Requirements++
		feature.States[row.State]++
	}
	slices.SortStableFunc(features, func(a, b Feature) int { return b.Requirements - a.Requirements })
	return features
}

// FeatureOf names a requirement's feature: the one in its id, GSD's category, or else its document.
func FeatureOf(r trace.Requirement) string {
	if feature, hasFeature := strings.CutSuffix(r.ID, "/"+r.Short()); hasFeature {
		return feature
	}
	if r.Format == requirement.GSD {
		category, _, _ := strings.Cut(r.ID, "-")
		return category
	}
	return r.Path
}
