package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// searchDir holds the memories' own search index, so that none is taken for a document.
const searchDir = planning.LocalDir + "/memory"

const (
	maxMatches  = 200
	maxRelevant = 8
	// minScore lets age order the matches that the index scores at zero.
	minScore = 0.001
)

// Recall ranks the memories that fit a query, by how well they fit and how recent they are.
func Recall(ctx context.Context, p *project.Project, set Set, query string) (Set, error) {
	found := Set{}
	if len(set) == 0 {
		return found, nil
	}
	byFile := map[string]*Memory{}
	for _, m := range set {
		byFile[m.File] = m
	}
	matches, err := searchTexts(ctx, p, byFile, query)
	if err != nil {
		return nil, err
	}

	now := p.Now()
	scores := map[*Memory]float64{}
	for _, match := range matches { // the best first, and possibly several to a memory
		m := byFile[match.Path]
		if _, scored := scores[m]; !scored {
			scores[m] = max(match.Score, minScore) * m.Weight(now)
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b *Memory) int { return cmp.Compare(scores[b], scores[a]) })
	return found, nil
}

func searchTexts(ctx context.Context, p *project.Project, byFile map[string]*Memory, query string) ([]search.Match, error) {
	texts := search.Sync{
		Paths:    slices.Sorted(maps.Keys(byFile)),
		Reader:   &extract.Reader{},
		Progress: func(int, int) {},
		Content:  func(name string) []byte { return []byte(byFile[name].Text) },
	}
	var matches []search.Match
	err := docs.WithIndex(ctx, p, "memories", searchDir, texts, func(index *search.Index, _ []search.Document) (err error) {
		matches, err = index.Query(ctx, query, maxMatches)
		return err
	})
	return matches, err
}

// Relevant returns lines of Markdown for an agent's context: the active memories on the request's topic,
// then those that rest on the paths.
func Relevant(ctx context.Context, p *project.Project, files git.Tree, request string, paths []string) []string {
	set, problems := readAll(p)
	active := set.Active()
	fitting := onTopic(ctx, p, active, request)
	for _, m := range active {
		if glob.Shared(m.Paths, paths) != "" && !slices.Contains(fitting, m) {
			fitting = append(fitting, m)
		}
	}
	shown := fitting[:min(len(fitting), maxRelevant)]
	markOutdated(ctx, p, files, shown)

	var lines []string
	for _, m := range shown {
		lines = append(lines, contextLine(m, active))
	}
	if len(problems) > 0 {
		lines = append(lines, text.Count(len(problems), "file")+" of the memory cannot be read: `zl memory list`")
	}
	if more := len(fitting) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("%d more fit: `zl memory search WORDS`", more))
	}
	return lines
}

// onTopic returns the memories that share a topic with the request, the best first.
func onTopic(ctx context.Context, p *project.Project, set Set, request string) Set {
	topic := search.TopicOf(request)
	if len(topic) == 0 {
		return nil
	}
	ranked, err := Recall(ctx, p, set, request)
	if err != nil {
		ranked = set // without the index only the order is lost
	}
	return ranked.filter(func(m *Memory) bool { return topic.Touches(m.Text) })
}

func contextLine(m *Memory, active Set) string {
	line := m.Line(600)
	for _, other := range active {
		if m.contradicts(other) || other.contradicts(m) {
			line += " (contradicted by " + other.ID + "; ask the user)"
		}
	}
	return text.Markdown(line)
}
