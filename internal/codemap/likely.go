package codemap

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// A project within both of these limits is mapped, with its symbols, fast enough for a hook to wait.
const (
	smallProjectSources = 300
	smallProjectFiles   = 3000
)

const (
	maxSeeds       = 20
	maxRoutesShown = 5
)

// LikelyImpact guesses which files a piece of work is about: those of its change, and the files and symbols that its request names.
// It returns them, and lines of Markdown on what depends on them. It never waits for a large map to be built.
func LikelyImpact(ctx context.Context, p *project.Project, files git.Tree, change []git.Change, request string) (seeds, lines []string) {
	seeds = pathsOf(change)
	words := wordsOf(request)
	for _, word := range words {
		seeds = append(seeds, atMost(maxSeeds, filesAt(files, word)).Paths()...)
	}
	if !p.Store.Exists(planning.Dir) || len(words)+len(seeds) == 0 {
		return seeds, nil
	}

	small := len(files) <= smallProjectFiles && len(files.Filter(graph.Source)) <= smallProjectSources
	// A large project gets an answer only for named files, and only from a map that was built before.
	if !small && (len(seeds) == 0 || !p.Store.Exists(cacheDir)) {
		return seeds, nil
	}
	g, _, err := updateBuiltin(ctx, p, scope{files: files, change: change, symbols: small})
	if err != nil {
		return seeds, nil // a hint can be left out; zl graph impact reports the error
	}
	if small {
		seeds = append(seeds, g.Named(words, maxSeeds)...)
	}
	seeds = sortedSet(seeds)
	return seeds, impactLines(affectedBy(g, Builtin, seeds, change))
}

// wordsOf splits a request into what could be paths and the names of symbols.
func wordsOf(request string) []string {
	words := strings.FieldsFunc(request, func(r rune) bool {
		inName := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./", r)
		return !inName || prose.Unspaced(r)
	})
	for i, word := range words {
		words[i] = strings.TrimPrefix(strings.TrimRight(word, "./"), "./")
	}
	return words
}

// filesAt returns the files whose path ends with a word, or that are in the folder that it names. A plain word names none.
func filesAt(files git.Tree, word string) git.Tree {
	if !strings.ContainsAny(word, "./") {
		return nil
	}
	ending := "/" + word
	folder := word + "/"
	return files.Filter(func(f git.File) bool {
		return f.Path == word || strings.HasSuffix(f.Path, ending) || strings.HasPrefix(f.Path, folder)
	})
}

func impactLines(affected *Affected) []string {
	var lines []string
	if len(affected.Tests) > 0 {
		lines = append(lines, "Tests to run: "+text.Markdown(text.Some(affected.Tests)))
	}
	paths := affected.Paths()
	for _, r := range atMost(maxRoutesShown, affected.Reached) {
		lines = append(lines, text.Markdown(strings.Join(paths[r.File], " → ")))
	}
	if more := len(affected.Reached) - maxRoutesShown; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more depend on it: `zl graph impact FILE`", more))
	}
	return lines
}
