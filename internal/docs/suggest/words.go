package suggest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/trace"
)

// What a word counts for in each part of a test and of a requirement. A test's name says what it is for, and its body only how.
const (
	nameWeight    = 3.0
	suiteWeight   = 2.0
	pathWeight    = 2.0
	bodyWeight    = 0.3
	titleWeight   = 2.0
	featureWeight = 1.5
	// saturation is BM25's k1.
	saturation = 1.2
)

// mostMatches is how many tests get a closer look.
const mostMatches = 200

// specWords are in every requirement, and say nothing of its subject.
const specWords = "requirement scenario shall must should when then given and the system user a an of to in is be for with"

// wordIndex finds tests by their words, with BM25 over their name, suites, path and body.
type wordIndex struct {
	tests []links.Test
	// counts holds, for each term, its weighted count in each test that has it.
	counts map[string]map[int]float64
}

func newWordIndex(all []links.Test) wordIndex {
	index := wordIndex{counts: map[string]map[int]float64{}}
	index.tests = slices.DeleteFunc(all, func(test links.Test) bool { return test.IsSuite })
	for i, test := range index.tests {
		add := func(source string, weight float64, usualLength int) {
			terms := search.CodeTerms(source)
			weight /= max(float64(len(terms))/float64(usualLength), 1)
			for _, term := range terms {
				if index.counts[term] == nil {
					index.counts[term] = map[int]float64{}
				}
				index.counts[term][i] += weight
			}
		}
		add(test.Name, nameWeight, 10)
		add(strings.Join(test.Suites, " "), suiteWeight, 10)
		add(test.Path, pathWeight, 10)
		add(test.Body, bodyWeight, 80)
	}
	return index
}

// query holds a requirement's terms with their weights, and how it spells them.
type query struct {
	weights   map[string]float64
	spellings map[string]string
}

func queryFor(r trace.Requirement, wholeText string) query {
	q := query{weights: map[string]float64{}, spellings: map[string]string{}}
	counts := map[string]float64{}
	for word := range strings.FieldsSeq(wholeText) {
		for _, term := range search.CodeTerms(word) {
			counts[term]++
			if plain := strings.Trim(strings.ToLower(word), "`*\"'.,:;()[]"); strings.HasPrefix(plain, term) && q.spellings[term] == "" {
				q.spellings[term] = plain
			}
		}
	}
	for term, count := range counts {
		q.weights[term] = count / (count + 2)
	}
	stress := func(source string, weight float64) {
		for _, term := range search.CodeTerms(source) {
			q.weights[term] += weight / 2
		}
	}
	if r.Format == requirement.OpenSpec {
		stress(r.Short(), titleWeight)
	}
	if feature := matrix.FeatureOf(r); feature != r.Path {
		stress(feature, featureWeight)
	}
	for _, term := range search.CodeTerms(specWords) {
		delete(q.weights, term)
	}
	maps.DeleteFunc(q.weights, func(term string, _ float64) bool { return strings.Trim(term, "0123456789") == "" && len(term) < 4 })
	return q
}

// match returns the tests that share the most telling words with a requirement.
func (x wordIndex) match(q query) []Suggestion {
	terms := slices.Sorted(maps.Keys(q.weights)) // a sum over a map could round differently from run to run
	scores := map[int]float64{}
	for _, term := range terms {
		for test := range x.counts[term] {
			scores[test] += x.score(q, term, test)
		}
	}
	best := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	var matches []Suggestion
	for _, test := range best[:min(len(best), mostMatches)] {
		why := "shares the words " + strings.Join(x.tellingWords(q, terms, test), ", ")
		matches = append(matches, Suggestion{Test: x.tests[test], Score: scores[test], Why: []string{why}})
	}
	return matches
}

func (x wordIndex) score(q query, term string, test int) float64 {
	with := float64(len(x.counts[term]))
	rarity := math.Log(1 + (float64(len(x.tests))-with+0.5)/(with+0.5))
	count := x.counts[term][test]
	return q.weights[term] * rarity * count / (count + saturation)
}

func (x wordIndex) tellingWords(q query, terms []string, test int) []string {
	const shown = 4
	shared := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return x.counts[term][test] == 0 })
	slices.SortStableFunc(shared, func(a, b string) int { return cmp.Compare(x.score(q, b, test), x.score(q, a, test)) })
	var words []string
	for _, term := range shared[:min(len(shared), shown)] {
		words = append(words, cmp.Or(q.spellings[term], term))
	}
	return words
}
