package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/zl/zl/internal/docs/prose"
)

// BM25's usual constants, k1 and b.
const (
	termSaturation = 1.2
	lengthPenalty  = 0.75
)

// ranker scores passages against one query. A passage's score is its BM25, plus the weight of the query's terms
// that meet in one of its sentences: an answer is mostly stated in one sentence, while a passage that is merely
// on the subject scatters them.
type ranker struct {
	// weights holds each query term's inverse document frequency.
	weights       map[string]float64
	averageLength float64
}

func newRanker(asked []indexedTerm, passageCount, termCount float64) ranker {
	weights := map[string]float64{}
	for _, t := range asked {
		with := float64(t.passages)
		without := max(passageCount-with, 0)
		weights[t.term] = math.Log(1 + (without+0.5)/(with+0.5))
	}
	return ranker{weights: weights, averageLength: termCount / passageCount}
}

func (r ranker) match(path string, p passage) Match {
	contextTerms := terms(p.context)
	allTerms := slices.Clone(contextTerms)
	bestLines := p.lines
	bestWeight := 0.0
	for _, sentence := range prose.Sentences(p.lines) {
		sentenceTerms := terms(sentence.Text)
		allTerms = append(allTerms, sentenceTerms...)
		if weight := r.weightOf(slices.Concat(sentenceTerms, contextTerms)); weight > bestWeight {
			bestWeight = weight
			bestLines = linesOf(sentence, p.lines)
		}
	}
	bestLine := slices.MaxFunc(bestLines, func(a, b prose.Line) int {
		return cmp.Compare(r.weightOf(terms(a.Text)), r.weightOf(terms(b.Text)))
	})
	score := bestWeight + r.bm25(allTerms)
	return Match{
		Path:    path,
		Line:    bestLine,
		Score:   math.Round(score*1000) / 1000,
		Passage: prose.Join(p.lines),
		First:   p.lines[0].Number,
		Last:    p.lines[len(p.lines)-1].Number,
	}
}

func linesOf(sentence prose.Sentence, lines []prose.Line) []prose.Line {
	isOutside := func(line prose.Line) bool { return line.Number < sentence.First || line.Number > sentence.Last }
	return slices.DeleteFunc(slices.Clone(lines), isOutside)
}

// askedAmong counts the query's terms among words. It also lists them in order, since a sum over a map could
// round differently from run to run.
func (r ranker) askedAmong(words []string) (asked []string, counts map[string]float64) {
	counts = map[string]float64{}
	for _, word := range words {
		if _, isAsked := r.weights[word]; !isAsked {
			continue
		}
		if counts[word] == 0 {
			asked = append(asked, word)
		}
		counts[word]++
	}
	return asked, counts
}

// weightOf adds up the weights of the distinct query terms among words.
func (r ranker) weightOf(words []string) float64 {
	asked, _ := r.askedAmong(words)
	sum := 0.0
	for _, term := range asked {
		sum += r.weights[term]
	}
	return sum
}

func (r ranker) bm25(words []string) float64 {
	relativeLength := float64(len(words)) / r.averageLength
	damping := termSaturation * (1 - lengthPenalty + lengthPenalty*relativeLength)
	asked, counts := r.askedAmong(words)
	sum := 0.0
	for _, term := range asked {
		sum += r.weights[term] * (termSaturation + 1) * counts[term] / (counts[term] + damping)
	}
	return sum
}
